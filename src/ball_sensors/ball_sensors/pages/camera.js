// An orbiting camera over a canvas. Points are [x, y, z] in metres with z up, and the screen is in CSS pixels.

const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

export class Camera {
  stance = { x: 0, y: 0, heading: 0 }; // Where the avatar stands. The camera goes with it.

  constructor(canvas) {
    this.canvas = canvas;
    this.lookFromTheSide();
  }

  // From here every stroke can be seen, and the left limbs are not hidden by the right.
  lookFromTheSide() {
    this.azimuth = -1.0;
    this.elevation = 0.12;
    this.distance = 4.2;
  }

  orbit(dx, dy) {
    this.azimuth -= dx / 150;
    this.elevation = clamp(this.elevation + dy / 200, -0.1, 1.3);
  }

  zoom(factor) {
    this.distance = clamp(this.distance / factor, 1.8, 12);
  }

  get view() {
    const { x, y, heading } = this.stance;
    const [c, s, ce, se] = [Math.cos(heading + this.azimuth), Math.sin(heading + this.azimuth), Math.cos(this.elevation), Math.sin(this.elevation)];
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const ahead = [-c * ce, -s * ce, -se];
    const eye = [x + 0.15 * Math.cos(heading), y + 0.15 * Math.sin(heading), 1.05].map((target, axis) => target - ahead[axis] * this.distance);
    return { ahead, eye, right: [-s, c, 0], up: [-c * se, -s * se, ce], width, height, focal: 1.6 * Math.min(height, 1.3 * width) };
  }

  // `scale` is pixels a metre at that depth.
  project(point, view = this.view) {
    const offset = point.map((value, axis) => value - view.eye[axis]);
    const scale = view.focal / Math.max(dot(offset, view.ahead), 0.2);
    return { x: view.width / 2 + dot(offset, view.right) * scale, y: view.height / 2 - dot(offset, view.up) * scale, scale };
  }

  ray(x, y) {
    const { ahead, eye, right, up, width, height, focal } = this.view;
    const way = ahead.map((value, axis) => value + (right[axis] * (x - width / 2) - up[axis] * (y - height / 2)) / focal);
    return { origin: eye, direction: way.map((value) => value / Math.hypot(...way)) };
  }
}
