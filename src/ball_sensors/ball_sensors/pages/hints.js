// An action's stroke, as an arrow on the screen and in words. A hint has an `action`, a `joint` and `legs` in metres.

const END_ON = 0.5; // As in the skill: a leg that shows less of its length than this begins nothing.
const SLANT = 0.4; // A leg that goes this share of its length along an axis is said to go that way.
const PARTS = { pelvis: "hips", l_ankle: "left foot", r_ankle: "right foot" };

export const titleOf = (action) => action[0].toUpperCase() + action.slice(1).replaceAll("_", " ");
const partOf = (joint) => PARTS[joint] ?? joint.replace(/^l_/, "left ").replace(/^r_/, "right ");

// The arrow's corners on the screen, from the part's place in the world. Null if the camera sees it end-on.
export function arrowOf(hint, place, camera) {
  const corners = [camera.project(place)];
  for (const leg of hint.legs) {
    const from = corners.at(-1);
    place = place.map((value, axis) => value + leg[axis]);
    const to = camera.project(place);
    if (Math.hypot(to.x - from.x, to.y - from.y) < END_ON * Math.hypot(...leg) * from.scale) return null;
    corners.push(to);
  }
  return corners;
}

// Such as "Swipe the hips down, then up and forward", for an avatar that faces `heading` radians.
export function wordsOf(hint, heading) {
  const ways = hint.legs.map(([x, y, z]) => {
    const least = SLANT * Math.hypot(x, y, z);
    const ahead = x * Math.cos(heading) + y * Math.sin(heading);
    const words = [];
    if (Math.abs(ahead) > least) words.push(ahead > 0 ? "forward" : "back");
    if (Math.abs(z) > least) words.push(z > 0 ? "up" : "down");
    if (Math.abs(z) > Math.abs(ahead)) words.reverse();
    return words.join(" and ") || "sideways";
  });
  return `Swipe the ${partOf(hint.joint)} ${ways.join(", then ")}`;
}
