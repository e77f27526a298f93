import pytest

PROJECTS = {
    "shop": {
        "README.md": "# Shop\nA Django app for selling books. Add it to INSTALLED_APPS.",
        "shop/models.py": "from django.db import models\nclass Book(models.Model):\n    pass\n",
    },
    "blog": {
        "README.md": "# Blog\nA blog engine built on Django.",
        "blog/views.py": "from django.shortcuts import render\ndef home(request):\n    pass\n",
    },
    "agent": {
        "README.md": "# Agent\nReinforcement learning: a DQN agent that plays Atari for reward.",
        "train.py": "import gym\nenv = gym.make('Pong')\nreward = env.step(0)\n",
    },
}


@pytest.fixture
def projects(write_files):
    return {name: write_files(f"projects/{name}", files) for name, files in PROJECTS.items()}
