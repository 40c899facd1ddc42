/** The 3D view's canvas and camera. It draws only when something has changed. */
import {
  MathUtils,
  Mesh,
  type MeshBasicMaterial,
  type Object3D,
  PerspectiveCamera,
  Raycaster,
  Scene,
  Vector2,
  Vector3,
  WebGLRenderer,
} from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import type { Spot } from "../world/blocks";

type Part = "terrain" | "unknown" | "bodies" | "lines" | "pointed";
/** The block that is pointed at, and the one before the side that is seen. */
export type Hit = Record<"block" | "air", Spot>;

const FIELD_OF_VIEW = 40;
/** From the south, a little from the east, and well above: north is up, as on the plan. */
const FIRST_ANGLE = new Vector3(0.3, 1.45, 1).normalize();

export class Stage {
  readonly controls: OrbitControls;
  private readonly renderer: WebGLRenderer;
  private readonly scene = new Scene();
  private readonly camera = new PerspectiveCamera(FIELD_OF_VIEW, 1, 0.5, 1500);
  private readonly parts = new Map<Part, Object3D>();
  private readonly observer = new ResizeObserver(() => this.draw());
  private frame = 0;

  /** Throws if the browser has no WebGL. `onDrawn` follows each picture. */
  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly onDrawn: () => void,
  ) {
    const options = { alpha: true, antialias: true };
    const context = canvas.getContext("webgl2", options) as WebGL2RenderingContext | null;
    if (!context) throw new Error("This browser has no WebGL.");
    this.renderer = new WebGLRenderer({ canvas, context, ...options });
    this.renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    this.controls = Object.assign(new OrbitControls(this.camera, canvas), {
      screenSpacePanning: false,
      maxPolarAngle: Math.PI * 0.49,
      minDistance: 3,
      maxDistance: 400,
    });
    this.controls.listenToKeyEvents(canvas);
    this.controls.addEventListener("change", () => this.draw());
    this.observer.observe(canvas);
    canvas.addEventListener("webglcontextrestored", () => this.draw());
  }

  show(name: Part, part: Object3D | undefined): void {
    const old = this.parts.get(name);
    // Materials are left to the collector: disposing them would have their shaders compiled again.
    old?.removeFromParent().traverse((each) => {
      const { geometry, material } = each as Partial<Mesh<never, MeshBasicMaterial> | Mesh>;
      geometry?.dispose();
      (material as MeshBasicMaterial | undefined)?.map?.dispose();
    });
    this.parts.delete(name);
    if (part) this.scene.add(this.parts.set(name, part).get(name) as Object3D);
    if (old || part) this.draw();
  }

  /** Looks at a place from the first angle, from far enough to see `span` blocks around it. */
  fit({ x, y, z }: Spot, span: number): void {
    const { clientWidth, clientHeight } = this.canvas;
    const narrowest = Math.min(1.25, clientWidth / clientHeight || 1);
    const distance = span / 2 / Math.tan(MathUtils.degToRad(FIELD_OF_VIEW / 2)) / narrowest;
    this.controls.target.set(x, y, z);
    this.camera.position.set(x, y, z).addScaledVector(FIRST_ANGLE, distance);
    this.controls.update();
  }

  /** Keeps the angle and the distance. */
  moveTo({ x, y, z }: Spot): void {
    this.camera.position.add(new Vector3(x, y, z).sub(this.controls.target));
    this.controls.target.set(x, y, z);
    this.controls.update();
  }

  /** Pixels from the canvas's corner, or undefined for what is behind the camera. */
  project({ x, y, z }: Spot): [number, number] | undefined {
    const seen = new Vector3(x, y, z).project(this.camera);
    const { width, height } = this.renderer.getSize(new Vector2());
    return Math.abs(seen.z) > 1
      ? undefined
      : [((seen.x + 1) / 2) * width, ((1 - seen.y) / 2) * height];
  }

  hitAt(event: { clientX: number; clientY: number }): Hit | undefined {
    const { left, top, width, height } = this.canvas.getBoundingClientRect();
    const ray = new Raycaster();
    const [right, down] = [(event.clientX - left) / width, (event.clientY - top) / height];
    ray.setFromCamera(new Vector2(2 * right - 1, 1 - 2 * down), this.camera);
    const solid = (["terrain", "bodies", "unknown"] as const).flatMap(
      (name) => this.parts.get(name) ?? [],
    );
    const [hit] = ray.intersectObjects(solid).filter(({ object }) => object instanceof Mesh);
    if (!hit?.face) return undefined;
    const along = (distance: number): Spot => {
      const { x, y, z } = hit.point
        .clone()
        .addScaledVector(hit.face?.normal as Vector3, distance)
        .floor();
      return { x, y, z };
    };
    const isSheet = hit.object === this.parts.get("unknown");
    return { block: along(isSheet ? 0 : -0.03), air: along(isSheet ? 0 : 0.1) };
  }

  draw(): void {
    this.frame ||= requestAnimationFrame(() => {
      this.frame = 0;
      const { clientWidth: width, clientHeight: height } = this.canvas;
      if (!width || !height) return;
      if (!this.renderer.getSize(new Vector2()).equals(new Vector2(width, height))) {
        this.renderer.setSize(width, height, false);
      }
      this.camera.aspect = width / height;
      this.camera.updateProjectionMatrix();
      this.renderer.render(this.scene, this.camera);
      this.onDrawn();
    });
  }

  /** A browser has only a few contexts to give, so this one is given back at once. */
  close(): void {
    cancelAnimationFrame(this.frame);
    this.observer.disconnect();
    this.controls.dispose();
    this.renderer.dispose();
    this.renderer.forceContextLoss();
  }
}
