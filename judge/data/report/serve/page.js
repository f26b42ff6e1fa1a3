// What every page of the server shares: requests, the notice of a lost connection, and parts that keep themselves
// up to date. A part with an id and data-live is replaced by its newer self; while any has data-waits, the page is
// fetched again and again. The document then gets the event "refreshed".
"use strict";

window.judge = (() => {
  const notice = document.getElementById("connection");
  const key = document.querySelector("input[name=key]")?.value;
  const liveParts = (page) => page.querySelectorAll("[data-live]");
  const lastSeen = new Map([...liveParts(document)].map((part) => [part.id, part.innerHTML]));
  const PATIENCE_MS = 40000;
  const LONGEST_PRESS_MS = 10000; // A release may never reach the page.
  let isFollowing = false;

  // A click goes astray if what was pressed is replaced or moves before the release, so answers wait for that.
  let pressed = null;
  let release = () => {};

  function press({target}) {
    if (target.closest("select")) return; // Its list takes the release.
    release();
    const own = new Promise((done) => setTimeout((release = done), LONGEST_PRESS_MS)).then(() => {
      if (pressed === own) pressed = null;
    });
    pressed = own;
  }

  const listen = (kind, listener) => addEventListener(kind, listener, {capture: true});
  listen("pointerdown", (event) => event.button === 0 && press(event));
  listen("keydown", (event) => event.key === " " && !event.repeat && press(event));
  // The timers let the click come first.
  for (const kind of ["pointerup", "pointercancel"]) listen(kind, () => setTimeout(release));
  listen("keyup", (event) => event.key === " " && setTimeout(release));

  // Never throws. The status is 0 if no answer came, and `error` says in the page's language what went wrong.
  async function request(path, options = {}) {
    let reply = {status: 0, ok: false, text: ""};
    try {
      const answer = await fetch(path, {signal: AbortSignal.timeout(PATIENCE_MS), ...options});
      const text = await answer.text();
      const isJson = answer.headers.get("Content-Type")?.startsWith("application/json");
      // These come from a proxy whose server is down.
      if (![502, 503, 504].includes(answer.status)) {
        reply = {status: answer.status, ok: answer.ok, text, json: isJson ? JSON.parse(text) : undefined};
      }
    } catch {
      // It stays unanswered.
    }
    while (pressed) await pressed;
    const trouble = {0: notice.dataset.lost, 401: notice.dataset.ended}[reply.status] ?? "";
    if (notice.textContent !== trouble) notice.textContent = trouble;
    if (!reply.ok) reply.error = trouble || reply.json?.error || `HTTP ${reply.status}`;
    return reply;
  }

  const get = (path) => request(path, {headers: {Accept: "application/json"}});

  // `fields` is a FormData or a plain object.
  function post(path, fields = {}, headers = {}) {
    const body = fields instanceof FormData ? fields : new URLSearchParams(fields);
    body.set("key", key);
    return request(path, {method: "POST", body, headers: {Accept: "application/json", ...headers}});
  }

  // Values in "localStorage" or "sessionStorage". Where the browser forbids that, or has no room, the page works without.
  function kept(storage) {
    function attempt(action, otherwise) {
      try {
        return action(window[storage]);
      } catch {
        return otherwise;
      }
    }

    return {
      read: (name) => attempt((store) => JSON.parse(store.getItem(name)), null),
      // Null removes it.
      write: (name, value) => attempt((store) => (value === null ? store.removeItem(name) : store.setItem(name, JSON.stringify(value)))),
      names: () => attempt(Object.keys, []),
    };
  }

  function numberLines() {
    for (const box of document.querySelectorAll("[data-lines-before]")) {
      box.style.counterReset = `line ${box.dataset.linesBefore}`;
    }
  }

  function takeOver(fresh) {
    const part = document.getElementById(fresh.id);
    if (!part) return;
    if (fresh.hasAttribute("data-waits")) part.dataset.waits = fresh.dataset.waits;
    else delete part.dataset.waits;
    if (lastSeen.get(fresh.id) === fresh.innerHTML) return;
    lastSeen.set(fresh.id, fresh.innerHTML);
    const focused = part.contains(document.activeElement) && document.activeElement;
    const isSame = (other) => (focused.id ? other.id === focused.id : focused.href && other.href === focused.href);
    part.replaceChildren(...fresh.childNodes);
    if (focused) [...part.querySelectorAll("a, [id]")].find(isSame)?.focus({preventScroll: true});
  }

  async function refresh() {
    const reply = await request(location.pathname + location.search);
    if (!reply.ok) return;
    liveParts(new DOMParser().parseFromString(reply.text, "text/html")).forEach(takeOver);
    numberLines();
    document.dispatchEvent(new Event("refreshed"));
    follow();
  }

  async function follow() {
    if (isFollowing) return;
    isFollowing = true;
    for (let round = 0, waiting; (waiting = document.querySelector("[data-waits]")); ++round) {
      const pause = Number(waiting.dataset.waits) || Math.min(300 * (round + 1), 2000);
      await new Promise((done) => setTimeout(done, pause));
      if (!document.hidden) await refresh();
    }
    isFollowing = false;
  }

  // A second click on a form that is on its way would send it again.
  let sentAt = -Infinity;
  addEventListener("submit", (event) => {
    if (event.defaultPrevented) return;
    if (event.timeStamp - sentAt < 2000) event.preventDefault();
    else sentAt = event.timeStamp;
  });
  // After a sign-out, Back must not show the page from the browser's memory.
  addEventListener("pageshow", (event) => event.persisted && location.reload());
  if (location.pathname === "/signed-out") {
    const session = kept("sessionStorage");
    for (const name of session.names()) session.write(name, null);
  }
  document.getElementById("back")?.addEventListener("click", () => history.back());
  document.getElementById("language")?.addEventListener("click", ({currentTarget: link}) => {
    const address = new URL(location.href);
    address.searchParams.set("lang", link.lang);
    link.href = address;
  });
  const sections = [...document.querySelectorAll(".bar nav a")].filter((link) => location.pathname.startsWith(link.pathname));
  sections.at(-1)?.setAttribute("aria-current", "page");
  numberLines();
  follow();
  return {get, post, request, refresh, kept, numberLines};
})();
