export const NOISE = -1;

/** The points, their clusters, and which of them are shown and picked out. */
export class Items {
  constructor(data, noise) {
    this.data = data;
    this.x = Float32Array.from(data.x);
    this.y = Float32Array.from(data.y, (y) => 1 - y);
    this.cluster = Int32Array.from(data.cluster, (label) => (label % 1 ? NOISE : label));
    this.all = Array.from(data.ids.keys());
    this.members = data.clusters.map(() => []);
    for (const at of this.all) this.members[this.cluster[at]]?.push(at);
    this.largest = data.clusters.toSorted((a, b) => b.size - a.size);
    this.middles = this.members.map((members) => this.middleOf(members));
    this.show(noise, null);
  }

  /** `picked` is a list of items, or null for all. Noise is drawn first, under the rest. */
  show(noise, picked) {
    this.noise = noise;
    this.picked = picked && picked.filter((at) => noise || this.cluster[at] !== NOISE);
    const alone = noise ? this.all.filter((at) => this.cluster[at] === NOISE) : [];
    this.shown = Int32Array.from(alone.concat(this.all.filter((at) => this.cluster[at] !== NOISE)));
  }

  matching(query) {
    const { titles, ids } = this.data;
    this.folded ??= this.all.map((at) =>
      `${titles[at]} ${ids[at]} ${this.nameOf(at)}`.toLowerCase(),
    );
    const words = query.toLowerCase().split(/\s+/);
    return this.all.filter((at) => words.every((word) => this.folded[at].includes(word)));
  }

  titleOf(at) {
    return this.data.titles[at] || this.data.ids[at];
  }

  nameOf(at) {
    return this.data.clusters[this.cluster[at]]?.name ?? "";
  }

  middleOf(members) {
    const median = (values) =>
      Float32Array.from(members, (at) => values[at]).sort()[members.length >> 1];
    const [x, y] = [median(this.x), median(this.y)];
    const away = (at) => Math.abs(this.x[at] - x) + Math.abs(this.y[at] - y);
    return members.reduce((best, at) => (away(at) < away(best) ? at : best), members[0]);
  }
}
