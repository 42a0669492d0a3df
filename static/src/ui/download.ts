/** Hands a file to the browser, to be saved. */

export function download(name: string, content: Blob) {
  const link = Object.assign(document.createElement("a"), {
    href: URL.createObjectURL(content),
    download: name,
  });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export const downloadJson = (name: string, text: string) =>
  download(name, new Blob([text], { type: "application/json" }));

export const save = (file: File) => download(file.name, file);
