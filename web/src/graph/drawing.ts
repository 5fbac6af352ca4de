/** The picture: Sigma over the model, with a camera. */
import { DirectedGraph } from "graphology";
import Sigma from "sigma";
import { EdgeLineProgram, NodePointProgram } from "sigma/rendering";
import type { EdgeDisplayData, NodeDisplayData } from "sigma/types";
import { closeup, type Focus } from "./closeup";
import { type Palette, readPalette } from "./colours";
import { glideWhenSlow } from "./glide";
import { Labels } from "./labels";
import { isTyped, type Model, type Tie } from "./model";

const FEW = 60; // so many nodes may all ask for a label
const MANY = 2000; // more nodes, or edges, than these are drawn as bare points, or hairlines

export class Drawing {
  readonly sigma: Sigma;
  hues: (number | undefined)[] = [];
  focus?: Focus;
  private hovered?: { place: number; near: Set<number> };
  private readonly labels = new Labels(() => this.palette);
  private palette: Palette;
  private readonly graph = new DirectedGraph();
  private readonly scale: number;

  constructor(
    stage: HTMLElement,
    private readonly model: Model,
    private positions: Float32Array,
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
    const { labels } = this;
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
    let resting: number | undefined;
    const hover = (place?: number) => {
      stage.classList.toggle("tp-pointing", place !== undefined);
      clearTimeout(resting);
      // Only once the pointer rests: a large graph takes long to paint again.
      resting = setTimeout(() => {
        if (place === this.hovered?.place) return;
        const near = new Set(place === undefined ? [] : model.neighbours(place).keys());
        this.hovered = place === undefined ? undefined : { place, near: near.add(place) };
        this.paint();
      }, 80);
    };
    this.sigma.on("enterNode", ({ node }) => hover(Number(node)));
    this.sigma.on("leaveNode", () => hover());
    new ResizeObserver(() => {
      this.sigma.resize();
      if (this.focus) this.show(this.focus);
      else this.sigma.scheduleRender();
    }).observe(stage);
    const retint = () => {
      this.palette = readPalette(stage);
      this.sigma.scheduleRefresh();
    };
    new MutationObserver(retint).observe(document.body, {
      attributeFilter: ["data-md-color-scheme"],
    });
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", retint);
  }

  /** Draws a neighbourhood or a path alone, or with no focus the whole graph. */
  show(focus?: Focus): void {
    const wasClose = this.focus !== undefined;
    [this.focus, this.hovered] = [focus, undefined];
    if (focus) {
      const padding = 2 * this.sigma.getSetting("stagePadding");
      const stage = this.sigma.getDimensions();
      const [width, height] = [stage.width - padding, stage.height - padding];
      const { places, labelWidth } = closeup(focus, width, height);
      this.labels.limit(labelWidth);
      this.sigma.setCustomBBox({ x: [-width / 2, width / 2], y: [-height / 2, height / 2] });
      this.place((place) => places.get(place) ?? [0, 0]);
    } else if (wasClose) {
      this.labels.limit();
      this.sigma.setCustomBBox(null);
      this.move(this.positions);
    }
    this.paint();
  }

  move(positions: Float32Array): void {
    this.positions = positions;
    if (!this.focus) this.place((place) => positions.subarray(place * 2, place * 2 + 2));
  }

  private place(at: (place: number) => ArrayLike<number>): void {
    this.graph.updateEachNodeAttributes(
      (key) => {
        const found = at(Number(key));
        return { x: found[0], y: found[1] };
      },
      { attributes: ["x", "y"] },
    );
  }

  private paint(): void {
    if (this.sigma.getGraph() === this.graph) this.sigma.refresh();
    else this.sigma.setGraph(this.graph);
  }

  zoom(factor: number): void {
    const camera = this.sigma.getCamera();
    this.fly({ ratio: camera.getBoundedRatio(camera.ratio / factor) });
  }

  pan(right: number, up: number): void {
    const { x, y, ratio } = this.sigma.getCamera();
    this.fly({ x: x + right * ratio * 0.15, y: y + up * ratio * 0.15 });
  }

  fit(): void {
    this.fly({ x: 0.5, y: 0.5, ratio: 1 });
  }

  /** In the whole graph, brings one node and its surroundings into view. */
  centreOn(place: number): void {
    const { x, y } = this.sigma.getNodeDisplayData(place) ?? {};
    const ratio = this.sigma.getDimensions().width / 100 / Math.sqrt(this.model.nodes.length);
    this.sigma.getCamera().setState(ratio < 1 ? { x, y, ratio } : { x: 0.5, y: 0.5, ratio: 1 });
    this.paint(); // at once: clicks are matched against the last picture that was drawn
  }

  private fly(to: { x?: number; y?: number; ratio?: number }): void {
    const camera = this.sigma.getCamera();
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) camera.setState(to);
    else camera.animate(to, { duration: 280 });
  }

  private node(place: number, x: number, y: number): Partial<NodeDisplayData> {
    const { model, palette, focus, hovered } = this;
    if (!model.shows(place) || (focus && !focus.reached.has(place))) return { x, y, hidden: true };
    const weight = 3 + 1.3 * model.at(place).length ** 0.5;
    const size = focus ? Math.min(weight, 10) : Math.max(1.2, this.scale * Math.min(weight, 20));
    if (hovered && !hovered.near.has(place)) return { x, y, size, color: palette.faded, zIndex: 0 };
    return {
      x,
      y,
      size: hovered ? Math.max(size, 3) : size,
      color: palette.hues[this.hues[place] ?? -1] ?? palette.other,
      label: model.node(place).title,
      highlighted: place === focus?.chosen[0] || place === focus?.chosen.at(-1),
      forceLabel: focus !== undefined || (hovered?.near.size ?? model.nodes.length) <= FEW,
      zIndex: 1,
    };
  }

  private edge(tie: Tie): Partial<EdgeDisplayData> {
    const { focus, hovered, palette } = this;
    const kinds = this.model.kindsOf(tie);
    if (!kinds.length) return { hidden: true };
    const label = kinds.filter(isTyped).join(", ");
    if (focus || hovered) {
      const standsOut = hovered
        ? tie.from === hovered.place || tie.to === hovered.place
        : focus?.reached.get(tie.from) === tie.to || focus?.reached.get(tie.to) === tie.from;
      const few = (hovered?.near ?? focus?.reached ?? new Set()).size <= FEW / 3;
      if (!standsOut) {
        const isCrowded = focus ? !few : this.model.ties.length > 500;
        return { color: palette.faded, size: 0.5, hidden: isCrowded };
      }
      const color = label || focus?.chosen[1] !== undefined ? palette.accent : palette.near;
      if (!few) return { color: hovered ? color : palette.edge, size: 0.7, zIndex: 1 };
      return { color, label, type: "arrow", size: 1.8, forceLabel: true, zIndex: 1 };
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
