// Makes the calls that browser/gpu_calls.py has noted, on WebGPU or on what stands in for it.

const names = new Map();

function camelCase(name) {
  if (!names.has(name)) names.set(name, name.replace(/_(\w)/g, (_, letter) => letter.toUpperCase()));
  return names.get(name);
}

export class GpuCalls {
  #objects;
  #screen;
  #data;

  /** A screen has a `device`, `getTexture`, and `call(owner, method, args)`, which makes one call. */
  constructor(screen) {
    this.#screen = screen;
    this.#objects = new Map([screen.device, screen.device.queue, screen].entries());
  }

  run([calls, dropped], data) {
    this.#data = data;
    for (const [owner, method, args, made] of calls) {
      const result = this.#screen.call(this.#objects.get(owner), camelCase(method), this.#revive(args));
      if (made) this.#objects.set(made, result);
    }
    for (const number of dropped) this.#objects.delete(number);
    this.#screen.present();
  }

  #revive(value) {
    if (typeof value !== "object" || value === null) return value;
    if (Array.isArray(value)) return value.map((item) => this.#revive(item));
    if ("@" in value) return this.#objects.get(value["@"]);
    if ("#" in value) return this.#data.subarray(...value["#"]);
    const revived = {};
    for (const key in value) if (value[key] !== null) revived[camelCase(key)] = this.#revive(value[key]);
    return revived;
  }
}
