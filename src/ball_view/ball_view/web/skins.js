// It runs in the page, and poses each skinned body. See bodies.py for why, and for the nodes' names.
(() => {
  const LOOK_MILLISECONDS = 100;
  if (window.ballBindsSkins) return; // A page that connects again is sent this again.
  window.ballBindsSkins = true;

  function find(name, test) {
    const found = [];
    window.__viserMutable.nodeRefFromName[name]?.traverse((object) => test(object) && found.push(object));
    return found;
  }

  const isBatch = (object) => object.isInstancedMesh2 && object.instancesCount > 0;
  const isOutline = (object) => object.isMesh && !object.isInstancedMesh2;

  // The bones are read from the batch as it is drawn, so the body is in step with the balls and props.
  function follow(mesh, body) {
    const { skeleton, geometry } = mesh;
    geometry.setAttribute("normal", geometry.getAttribute("_normal")); // viser's own would show every seam.
    mesh.frustumCulled = false;
    mesh.userData.isBound = true;
    skeleton.update = () => {
      const [batch] = find(`${body}/bones`, isBatch);
      if (batch?.instancesCount === skeleton.bones.length) {
        skeleton.bones.forEach((bone, index) => {
          batch.getMatrixAt(index, bone.matrixWorld);
          bone.matrixWorld.premultiply(batch.matrixWorld);
        });
      }
      Object.getPrototypeOf(skeleton).update.call(skeleton);
    };
  }

  function colour(material, batch) {
    material.visible = Boolean(batch);
    material.onBeforeRender = () => batch?.colorsTexture && batch.getColorAt(material.userData.muscle, material.color);
  }

  function bind(body) {
    const meshes = find(`${body}/skin`, (object) => object.isSkinnedMesh);
    meshes.filter((mesh) => !mesh.userData.isBound).forEach((mesh) => follow(mesh, body));
    const [muscles] = find(`${body}/muscles`, isBatch);
    meshes.filter((mesh) => "muscle" in mesh.material.userData).forEach((mesh) => colour(mesh.material, muscles));
    // A batch whose material is hidden still takes clicks.
    for (const batch of [...find(`${body}/tips`, isBatch), ...find(`${body}/tubes`, isBatch)]) {
      if (batch.material.visible !== !meshes.length) window.__viserMutable.requestRender();
      batch.material.visible = !meshes.length;
    }
    // So does viser's unseen outline, which starts as a sphere of 1 m round the origin and would cover the floor there.
    for (const outline of [...find(`${body}/tips`, isOutline), ...find(`${body}/tubes`, isOutline)]) {
      outline.raycast = () => {};
    }
  }

  setInterval(() => {
    for (const name of Object.keys(window.__viserMutable?.nodeRefFromName ?? {})) {
      if (name.startsWith("/bodies/") && name.endsWith("/tips")) bind(name.slice(0, -"/tips".length));
    }
  }, LOOK_MILLISECONDS);
})();
