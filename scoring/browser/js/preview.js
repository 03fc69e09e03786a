// Runs in a preview before the artifact's own scripts.
(() => {
  // For browsers that ignore Connection-Allowlist. A nested frame would have WebRTC of its own, and no task allows one.
  delete window.RTCPeerConnection;
  delete window.webkitRTCPeerConnection;
  const reaching = 'iframe, script[type="speculationrules" i], link:is([rel*="pre" i], [rel~="next" i])';
  new MutationObserver(() => document.querySelectorAll(reaching).forEach(element => element.remove()))
    .observe(document, { childList: true, subtree: true });

  // A sandboxed preview has no origin, so its storage and cookies throw. These stand in until it is reloaded.
  function storage() {
    const items = new Map();
    const methods = {
      getItem: key => items.get(String(key)) ?? null,
      setItem: (key, value) => void items.set(String(key), String(value)),
      removeItem: key => void items.delete(String(key)),
      clear: () => items.clear(),
      key: index => [...items.keys()][index] ?? null,
    };
    return new Proxy({}, {
      get: (plain, key) => key === "length" ? items.size : methods[key] ?? items.get(key),
      set: (plain, key, value) => (methods.setItem(key, value), true),
      has: (plain, key) => items.has(key),
      deleteProperty: (plain, key) => (items.delete(key), true),
      ownKeys: () => [...items.keys()],
      getOwnPropertyDescriptor: (plain, key) =>
        items.has(key) ? { value: items.get(key), writable: true, enumerable: true, configurable: true } : undefined,
    });
  }
  for (const name of ["localStorage", "sessionStorage"]) Object.defineProperty(window, name, { value: storage() });

  const cookies = new Map();
  Object.defineProperty(document, "cookie", {
    get: () => [...cookies.values()].join("; "),
    set(text) {
      const pair = String(text).split(";")[0].trim();
      cookies.set(pair.split("=")[0], pair);
    },
  });
  document.currentScript.remove();
})();
