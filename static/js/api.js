// Sends the forms of the API reference, and shows what comes back.

for (const part of document.querySelectorAll("[data-scripted]")) part.hidden = false;

function requestOf(form) {
  const { method } = form.dataset;
  const key = document.getElementById("key").value.trim();
  const headers = key ? { Authorization: `Bearer ${key}` } : {};
  const [query, multipart, json] = [new URLSearchParams(), new FormData(), {}];
  let { path } = form.dataset;
  for (const field of form.querySelectorAll("[data-place]")) {
    const { name, value } = field;
    if (!value) continue;
    const place = field.dataset.place;
    if (place === "path") path = path.replace(`{${name}}`, encodeURIComponent(value));
    if (place === "query") query.set(name, value);
    if (place === "header") headers[name] = value;
    if (place === "form") multipart.set(name, field.files?.[0] ?? value);
    if (place === "json") json[name] = ["true", "false"].includes(value) ? value === "true" : value;
  }
  const url = new URL(path, location);
  url.search = query;
  if (!form.querySelector("[data-place=json]")) {
    return [url, { method, headers, body: form.querySelector("[data-place=form]") ? multipart : undefined }];
  }
  return [url, { method, headers: { ...headers, "Content-Type": "application/json" }, body: JSON.stringify(json) }];
}

document.addEventListener("submit", async (event) => {
  event.preventDefault();
  const form = event.target;
  const [status, output] = [form.querySelector("[role=status]"), form.querySelector("pre")];
  const [url, options] = requestOf(form);
  if ("download" in form.dataset) return location.assign(url);
  status.textContent = "Waiting…";
  try {
    const response = await fetch(url, options);
    const text = await response.text();
    status.textContent = `${response.status} from ${options.method} ${url}`;
    output.textContent = text && JSON.stringify(JSON.parse(text), null, 2);
    output.hidden = !text;
  } catch (error) {
    status.textContent = `No answer: ${error.message}`;
  }
});
