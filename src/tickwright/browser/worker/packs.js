// Packs: the bundles of files that an export writes. See export/web/packs.py.

const VERSION = 1;

/** Download a pack and return its bytes. `onProgress` is given the share of it that has come. */
export async function download(url, size, onProgress, { isGzipped }) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} could not be loaded (${response.status}).`);
  let received = 0;
  const count = new TransformStream({
    transform(chunk, onward) {
      received += chunk.length;
      onProgress(Math.min(received / size, 1));
      onward.enqueue(chunk);
    },
  });
  const counted = response.body.pipeThrough(count);
  const stream = isGzipped ? counted.pipeThrough(new DecompressionStream("gzip")) : counted;
  const bytes = await new Response(stream).arrayBuffer().catch(() => undefined);
  if (!bytes || received !== size) throw new Error(`${url} is damaged or did not arrive whole.`);
  return new Uint8Array(bytes);
}

/** Return a map of a pack's files by their paths. They are views of its bytes. */
export function filesOf(bytes) {
  let at = bytes.indexOf(10) + 1;
  const index = JSON.parse(new TextDecoder().decode(bytes.subarray(0, at)));
  if (index.tickwrightPack !== VERSION) throw new Error("The game's files are from another export.");
  return new Map(index.files.map(([path, size]) => [path, bytes.subarray(at, at += size)]));
}

/** Put files into Pyodide's file system, without copying them. */
export function mount(fileSystem, files) {
  const folders = new Set();
  for (const [path, bytes] of files) {
    const folder = path.slice(0, path.lastIndexOf("/"));
    if (!folders.has(folder)) fileSystem.mkdirTree(folder);
    folders.add(folder);
    fileSystem.writeFile(path, bytes, { canOwn: true });
  }
}
