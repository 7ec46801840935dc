// Every page works without this script. It fetches a verb's slower panels, and suggests words to search for.

async function fill(panel) {
  panel.setAttribute("aria-busy", "true");
  try {
    const response = await fetch(panel.dataset.fetch);
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    panel.replaceChildren(...page.getElementById("content").childNodes);
    for (const heading of panel.querySelectorAll("h2")) heading.setAttribute("aria-level", "3");
  } catch {
    panel.textContent = "This could not be loaded.";
  }
  panel.removeAttribute("aria-busy");
}

async function suggest(box) {
  const typed = box.value;
  const response = await fetch(`/api/search?${new URLSearchParams({ q: typed })}`).catch(() => null);
  if (!response?.ok) return;
  const found = await response.json();
  if (typed !== box.value) return;
  const words = new Set([...found.verbs, ...found.frames]);
  box.list.replaceChildren(...Array.from(words, (word) => new Option(word, word)));
}

const box = document.querySelector("input[type=search]");
let pause;
box.addEventListener("input", () => {
  clearTimeout(pause);
  pause = setTimeout(suggest, 150, box);
});
document.querySelectorAll("[data-fetch]").forEach(fill);
