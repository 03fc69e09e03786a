// Without this file, ticks survive a search. With it, they also survive sorting and paging.

const form = document.getElementById("choose");

function withTicks(search) {
  const query = new URLSearchParams(search);
  query.delete("model");
  for (const slug of new FormData(form).getAll("model")) query.append("model", slug);
  return `?${query}`;
}

document.getElementById("standings")?.addEventListener("click", ({ target }) => {
  const link = target.closest("a[href^='?']");
  if (link) link.setAttribute("href", withTicks(link.search) + link.hash);
});

// The search has no place in a comparison's address, which people share.
form?.addEventListener("submit", (event) => {
  if (!event.submitter?.hasAttribute("formaction")) return;
  event.preventDefault();
  location.assign(event.submitter.formAction + withTicks(""));
});
