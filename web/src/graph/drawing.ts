/** The picture: Sigma over the model, with a camera. */
import { DirectedGraph } from "graphology";
import Sigma from "sigma";
import { EdgeLineProgram, NodePointProgram } from "sigma/rendering";
import type { EdgeDisplayData, NodeDisplayData } from "sigma/types";
import { type Palette, readPalette } from "./colours";
import { glideWhenSlow } from "./glide";
import { Labels } from "./labels";
import { isTyped, type Model, type Tie } from "./model";

/** What stands out. `chosen` is one node or a path; `lit` adds a single node's neighbours. */
export interface Focus {
  chosen: number[];
  lit: Set<number>;
}

const FEW = 60; // so many nodes may all ask for a label
const MANY = 2000; // more nodes, or edges, than these are drawn as bare points, or hairlines

export class Drawing {
  readonly sigma: Sigma;
  hues: (number | undefined)[] = [];
  focus?: Focus;
  private palette: Palette;
  private readonly graph = new DirectedGraph();
  private readonly scale: number;

  constructor(
    stage: HTMLElement,
    private readonly model: Model,
    positions: Float32Array,
  ) {
    const count = model.nodes.length;
    this.palette = readPalette(stage);
    this.scale = Math.max(0.2, Math.min(1.3, stage.clientWidth / 75 / Math.sqrt(count) + 0.12));
    for (let place = 0; place < count; place++) {
      this.graph.addNode(place, { x: positions[place * 2], y: positions[place * 2 + 1] });
    }
    model.ties.forEach((tie, key) => {
      this.graph.addEdgeWithKey(key, tie.from, tie.to, { tie });
    });
    const labels = new Labels(() => this.palette);
    this.sigma = new Sigma(new DirectedGraph(), stage, {
      allowInvalidContainer: true,
      enableCameraRotation: false,
      // Sigma's usual shapes are instanced, which WebGL in software draws one at a time.
      nodeProgramClasses: count > MANY ? { circle: NodePointProgram } : {},
      edgeProgramClasses: model.ties.length > MANY ? { line: EdgeLineProgram } : {},
      renderEdgeLabels: true,
      labelRenderedSizeThreshold: count > 300 ? 2.5 : 0,
      labelGridCellSize: 120,
      labelDensity: count > 300 ? 0.6 : 3,
      minEdgeThickness: count > 1000 ? 1.1 : 1.6,
      minCameraRatio: 0.01,
      maxCameraRatio: 3,
      stagePadding: Math.min(44, stage.clientWidth / 16),
      zIndex: true,
      zoomToSizeRatioFunction: (ratio) => ratio ** 0.35,
      defaultDrawNodeLabel: labels.node,
      defaultDrawNodeHover: labels.marked,
      defaultDrawEdgeLabel: labels.edge,
      nodeReducer: (key, { x, y }) => this.node(Number(key), x, y),
      edgeReducer: (_, { tie }) => this.edge(tie),
    });
    glideWhenSlow(this.sigma);
    this.sigma.on("beforeRender", () => labels.newFrame());
    this.sigma.on("enterNode", () => stage.classList.add("tp-pointing"));
    this.sigma.on("leaveNode", () => stage.classList.remove("tp-pointing"));
    new ResizeObserver(() => this.sigma.scheduleRender()).observe(stage);
    const retint = () => {
      this.palette = readPalette(stage);
      this.sigma.scheduleRefresh();
    };
    new MutationObserver(retint).observe(document.body, {
      attributeFilter: ["data-md-color-scheme"],
    });
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", retint);
  }

  paint(): void {
    if (this.sigma.getGraph() === this.graph) this.sigma.refresh();
    else this.sigma.setGraph(this.graph);
  }

  move(positions: Float32Array): void {
    this.graph.updateEachNodeAttributes(
      (key) => ({ x: positions[Number(key) * 2], y: positions[Number(key) * 2 + 1] }),
      { attributes: ["x", "y"] },
    );
  }

  zoom(factor: number): void {
    const camera = this.sigma.getCamera();
    this.fly({ ratio: camera.getBoundedRatio(camera.ratio / factor) });
  }

  pan(right: number, up: number): void {
    const { x, y, ratio } = this.sigma.getCamera();
    this.fly({ x: x + right * ratio * 0.15, y: y + up * ratio * 0.15 });
  }

  /** Brings the lit nodes, or else the whole graph, into view. */
  frame(): void {
    const home = { x: 0.5, y: 0.5, ratio: 1, angle: 0 };
    if (!this.focus) {
      this.fly(home);
      return;
    }
    const [low, high] = [
      { x: Infinity, y: Infinity },
      { x: -Infinity, y: -Infinity },
    ];
    for (const place of this.focus.lit) {
      const { x = 0.5, y = 0.5 } = this.sigma.getNodeDisplayData(place) ?? {};
      Object.assign(low, { x: Math.min(low.x, x), y: Math.min(low.y, y) });
      Object.assign(high, { x: Math.max(high.x, x), y: Math.max(high.y, y) });
    }
    const onScreen = (at: typeof low) =>
      this.sigma.framedGraphToViewport(at, { cameraState: home });
    const [a, b, { width, height }] = [onScreen(low), onScreen(high), this.sigma.getDimensions()];
    const ratio = Math.max(
      Math.abs(a.x - b.x) / Math.max(width - 160, 100),
      Math.abs(a.y - b.y) / Math.max(height - 140, 100),
      Math.min(0.6, width / 250 / Math.sqrt(this.model.nodes.length)),
    );
    this.fly({ x: (low.x + high.x) / 2, y: (low.y + high.y) / 2, ratio });
  }

  private fly(to: { x?: number; y?: number; ratio?: number }): void {
    const camera = this.sigma.getCamera();
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) camera.setState(to);
    else camera.animate(to, { duration: 280 });
  }

  private node(place: number, x: number, y: number): Partial<NodeDisplayData> {
    const { model, palette, focus } = this;
    if (!model.shows(place)) return { x, y, hidden: true };
    const size = Math.max(1.2, this.scale * Math.min(3 + 1.3 * model.at(place).length ** 0.5, 20));
    if (focus && !focus.lit.has(place)) return { x, y, size, color: palette.faded, zIndex: 0 };
    const chosen = focus?.chosen.includes(place) ?? false;
    return {
      x,
      y,
      size: focus ? Math.max(size, 3) : size,
      color: palette.hues[this.hues[place] ?? -1] ?? palette.other,
      label: model.node(place).title,
      highlighted: place === focus?.chosen[0] || place === focus?.chosen.at(-1),
      forceLabel: chosen || (focus?.lit.size ?? model.nodes.length) <= FEW,
      zIndex: 1,
    };
  }

  private edge(tie: Tie): Partial<EdgeDisplayData> {
    const { focus, palette } = this;
    const kinds = this.model.kindsOf(tie);
    if (!kinds.length) return { hidden: true };
    const label = kinds.filter(isTyped).join(", ");
    if (focus) {
      const [from, to] = [focus.chosen.includes(tie.from), focus.chosen.includes(tie.to)];
      if (!(focus.chosen.length > 1 ? from && to : from || to)) {
        return { color: palette.faded, size: 0.5, hidden: this.model.ties.length > 500 };
      }
      const few = focus.lit.size <= FEW;
      const color = label || focus.chosen.length > 1 ? palette.accent : palette.near;
      return { color, label, type: "arrow", size: few ? 1.8 : 0.8, forceLabel: few, zIndex: 1 };
    }
    if (label) {
      return { color: palette.near, label, type: "arrow", size: 1.6 * this.scale, zIndex: 1 };
    }
    // Edges within a group take its colour and lie on top, so that a crowd still shows its shape.
    const hue = this.hues[tie.from];
    const tint = hue === this.hues[tie.to] ? palette.tints[hue ?? -1] : undefined;
    const plain = this.model.ties.length > MANY ? palette.haze : palette.edge;
    return { color: tint ?? plain, size: 0.7 * this.scale, zIndex: tint ? 0 : -1 };
  }
}
