// The reverse of encoding.py: base64 arrays become typed arrays that know their shape.
export const TYPES = { i1: Int8Array, i4: Int32Array, f4: Float32Array, f8: Float64Array };

export function decode(value) {
  if (value === null || typeof value !== "object") return value;
  if (value.$array) {
    const text = atob(value.bytes);
    const bytes = new Uint8Array(text.length);
    for (let k = 0; k < text.length; k++) bytes[k] = text.charCodeAt(k);
    return Object.assign(new TYPES[value.$array](bytes.buffer), { shape: value.shape });
  }
  for (const key in value) value[key] = decode(value[key]);
  // See bounding.py.
  const { size, rows, arrays } = value.$scattered ?? {};
  for (const key in arrays) {
    value[key] = new arrays[key].constructor(size);
    rows.forEach((row, k) => (value[key][row] = arrays[key][k]));
  }
  return value;
}

/** Entry `index` along an array's first axis, flattened. */
export function entry(array, index) {
  const size = array.length / array.shape[0];
  return array.subarray(index * size, (index + 1) * size);
}

/** Roughly how much memory a bundle takes. */
export function weigh(value) {
  if (value === null || typeof value !== "object") return 8 + (value?.length ?? 0);
  if (ArrayBuffer.isView(value)) return 100 + value.byteLength;
  return Object.values(value).reduce((sum, part) => sum + weigh(part), 32);
}
