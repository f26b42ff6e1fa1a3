// While a part of the page waits for the judge, fetch the page again and take over the parts that changed.
"use strict";

const liveParts = (page) => page.querySelectorAll("[data-live]");
const lastSeen = new Map([...liveParts(document)].map((part) => [part.id, part.innerHTML]));

function numberLines() {
  for (const box of document.querySelectorAll("[data-lines-before]")) {
    box.style.counterReset = `line ${box.dataset.linesBefore}`;
  }
}

function takeOver(fresh) {
  const part = document.getElementById(fresh.id);
  if (!part) return;
  if (!fresh.hasAttribute("data-waits")) part.removeAttribute("data-waits");
  if (lastSeen.get(fresh.id) === fresh.innerHTML) return;
  lastSeen.set(fresh.id, fresh.innerHTML);
  const focused = part.contains(document.activeElement) && document.activeElement.getAttribute("href");
  part.replaceChildren(...fresh.childNodes);
  if (focused) [...part.querySelectorAll("a")].find((link) => link.getAttribute("href") === focused)?.focus();
}

async function follow() {
  for (let round = 0, waiting; (waiting = document.querySelector("[data-waits]")); ++round) {
    const pause = Number(waiting.dataset.waits) || Math.min(300 * (round + 1), 2000);
    await new Promise((done) => setTimeout(done, pause));
    if (document.hidden) continue;
    // The server may be restarting, so a failure only means another round.
    const answer = await fetch(location.pathname).catch(() => null);
    if (answer?.status === 401) return location.reload();
    const html = answer?.ok && (await answer.text().catch(() => ""));
    if (html) liveParts(new DOMParser().parseFromString(html, "text/html")).forEach(takeOver);
    numberLines();
  }
}

numberLines();
follow();
