import asyncio
import os
import sys
from concurrent.futures import ThreadPoolExecutor

from mcp import Client, StdioServerParameters


def ask(index, *calls):
    """The tools' names, and the result of each (tool, arguments) call."""

    async def session():
        arguments = ["-m", "ilk", "mcp", "--index", str(index)]
        server = StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
        async with Client(server) as client:
            names = {tool.name for tool in (await client.list_tools()).tools}
            return names, [await client.call_tool(*call) for call in calls]

    # Playwright may be running an event loop in this thread.
    with ThreadPoolExecutor() as pool:
        return pool.submit(asyncio.run, session()).result()


def test_answers_are_short_and_give_ids_and_lines(index):
    expected = {
        "shop:cart.py | line 3": ("search", {"query": "add_book"}),
        "3\tdef add_book": ("show", {"id": "shop:cart.py", "line": 3, "lines": 1}),
        "bwiki:Module:Box | score 1.00": ("similar", {"id": "awiki:Module:Box"}),
        "3 members, 2 versions": ("families", {}),
        "cart.add_book": ("api", {"question": "add a book"}),
    }
    names, results = ask(index.path, *expected.values())
    assert names == {"search", "show", "similar", "families", "api", "status"}
    for wanted, result in zip(expected, results, strict=True):
        assert wanted in result.content[0].text
        assert len(result.content[0].text) < 1000


def test_it_starts_without_an_index_and_says_what_is_missing(tmp_path):
    _, (result,) = ask(tmp_path / "absent", ("search", {"query": "x"}))
    assert result.is_error
    assert "ilk index" in result.content[0].text
    assert not (tmp_path / "absent").exists()
