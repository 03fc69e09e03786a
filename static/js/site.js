// Conveniences only: every page works without this file.

function revealCopyButtons() {
  for (const button of document.querySelectorAll("[data-copy]")) button.hidden = !navigator.clipboard;
}
revealCopyButtons();
document.addEventListener("htmx:afterSettle", revealCopyButtons);

document.addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-copy]");
  if (!button) return;
  await navigator.clipboard.writeText(document.getElementById(button.dataset.copy).textContent);
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = "Copy"), 1500);
});

const upload = document.querySelector("form.upload");
if (upload) {
  const { file, svg } = upload.elements;
  const limit = Number(upload.dataset.maxBytes);

  // The server refuses an oversize body unread, so it could not hand back what was typed.
  const checkSize = () => {
    const message = `That is too large: the limit is ${Math.floor(limit / 1024)} KB.`;
    file.setCustomValidity(file.files[0]?.size > limit ? message : "");
    svg.setCustomValidity(new Blob([svg.value]).size > limit ? message : "");
  };
  upload.addEventListener("input", checkSize);

  const carriesFile = (event) => event.dataTransfer.types.includes("Files");
  document.addEventListener("dragover", (event) => {
    if (!carriesFile(event)) return;
    event.preventDefault();
    upload.classList.add("dragging");
  });
  document.addEventListener("dragleave", () => upload.classList.remove("dragging"));
  document.addEventListener("drop", (event) => {
    if (!carriesFile(event)) return;
    event.preventDefault();
    upload.classList.remove("dragging");
    const first = new DataTransfer();
    first.items.add(event.dataTransfer.files[0]);
    file.files = first.files;
    checkSize();
    file.focus();
  });
}
