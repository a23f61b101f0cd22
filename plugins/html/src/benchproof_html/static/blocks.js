// Reading the compressed blocks that `pack` in _assets.py wrote into the page.

export function unpack(block) {
  const binary = atob(block.textContent);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < binary.length; index++) bytes[index] = binary.charCodeAt(index);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).text();
}

export const blocksOf = (kind) => [...document.querySelectorAll(`[data-block=${kind}]`)];
