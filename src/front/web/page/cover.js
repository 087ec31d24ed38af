// What covers the canvas while the program loads, and after it has stopped.

/**
 * @template {HTMLElement} Kind
 * @param {string} id
 * @param {new () => Kind} kind
 * @returns {Kind}
 */
export function element(id, kind) {
    const found = document.getElementById(id);
    if (!(found instanceof kind)) throw new Error(`the page has no ${id}`);
    return found;
}

/** @param {unknown} error */
export function causeOf(error) {
    return error instanceof Error ? error.message : String(error);
}

/**
 * @param {string} text
 * @param {() => void} [startAgain]
 */
export function showNotice(text, startAgain) {
    element("cover", HTMLElement).hidden = false;
    element("progress", HTMLElement).hidden = true;
    element("notice", HTMLElement).textContent = text;
    element("again", HTMLElement).hidden = !startAgain;
    element("again", HTMLElement).onclick = startAgain || null;
}

export function uncover() {
    element("cover", HTMLElement).hidden = true;
}

/** Downloads and unpacks the program, and moves the bar. */
export async function downloadProgram() {
    const bar = element("progress", HTMLProgressElement);
    element("notice", HTMLElement).textContent = "Loading…";
    const response = await fetch(new URL("carom.wasm.gz", import.meta.url));
    if (!response.ok || !response.body) throw new Error(`the host answered ${response.status} for carom.wasm.gz`);

    // Some hosts have the browser unpack the file on its way, so only its first byte tells.
    const [glance, body] = response.body.tee();
    const glancer = glance.getReader();
    const first = (await glancer.read()).value;
    glancer.cancel().catch(() => {});
    const isPacked = first && first[0] === 0x1f;
    const reader = (isPacked ? body.pipeThrough(new DecompressionStream("gzip")) : body).getReader();

    const program = new Uint8Array(bar.max);
    for (let filled = 0; ;) {
        const {value} = await reader.read();
        if (!value) break;
        program.set(value, filled);
        bar.value = filled += value.length;
    }
    element("notice", HTMLElement).textContent = "Starting…";
    return program;
}
