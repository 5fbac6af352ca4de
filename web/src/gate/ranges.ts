// Pages answers a range request with the whole file, and Safari plays no video from such a host.

/** The part of a file that the request asks for; all of it, unless that is one valid range. */
export async function sliced(request: Request, file: Response): Promise<Response> {
  if (file.status !== 200) return file;
  const headers = new Headers(file.headers);
  headers.set("Accept-Ranges", "bytes");
  const [, first, last] = request.headers.get("Range")?.match(/^bytes=(\d*)-(\d*)$/i) ?? [];
  const isValid = first && last ? Number(first) <= Number(last) : first || last;
  const version = request.headers.get("If-Range");
  const isSameFile = !version || (version === headers.get("ETag") && !version.startsWith("W/"));
  if (request.method !== "GET" || !isValid || !isSameFile) {
    return new Response(file.body, { headers });
  }

  const bytes = new Uint8Array(await file.arrayBuffer()); // Pages holds no file over 25 MiB
  const size = bytes.length;
  const start = first ? Number(first) : Math.max(0, size - Number(last));
  const end = first && last ? Math.min(Number(last) + 1, size) : size;
  headers.delete("Content-Encoding");
  headers.delete("Content-Length");
  if (start >= size) {
    headers.set("Content-Range", `bytes */${size}`);
    return new Response(null, { status: 416, headers });
  }
  headers.set("Content-Range", `bytes ${start}-${end - 1}/${size}`);
  return new Response(bytes.subarray(start, end), { status: 206, headers });
}
