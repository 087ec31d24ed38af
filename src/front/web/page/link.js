// A link holds a scene after #scene=, compressed by zlib and written in the URL's own base 64. No host sees that part.
import {causeOf, element} from "./cover.js";
import {tooLarge} from "./files.js";

/** @typedef {import("./program.js").Program} Program */

const marker = "#scene=";
const linkFile = "/link"; // as in page_features.hpp
const longLink = 4000; // characters; chat programs begin to cut about here
const longestLink = 2000000; // Chromium opens none that is over 2 MiB
const slice = 2048; // bytes that are unpacked at once; they can grow a thousandfold

/** @param {string} text */
async function pack(text) {
    const packed = new Response(new Blob([text]).stream().pipeThrough(new CompressionStream("deflate")));
    const letters = Array.from(new Uint8Array(await packed.arrayBuffer()), (byte) => String.fromCharCode(byte));
    return btoa(letters.join("")).replace(/\+/g, "-").replace(/\//g, "_").replace(/=/g, "");
}

/**
 * Gives null as soon as there are more than `most` bytes. Throws if the text is damaged.
 * @param {string} text
 * @param {number} most
 */
async function unpack(text, most) {
    // A full stop or a bracket of the sentence round the link may have come along.
    const digits = decodeURIComponent(text).replace(/[.,;:!?)\]>"']{1,8}$/, "").replace(/-/g, "+").replace(/_/g, "/");
    const packed = Uint8Array.from(atob(digits), (letter) => letter.charCodeAt(0));
    let sent = 0;
    const slices = new ReadableStream({
        pull: (stream) => sent < packed.length ? stream.enqueue(packed.slice(sent, sent += slice)) : stream.close(),
    });
    const reader = slices.pipeThrough(new DecompressionStream("deflate")).getReader();
    const parts = [];
    let size = 0;
    for (let part = await reader.read(); !part.done; part = await reader.read()) {
        size += part.value.length;
        if (size > most) return reader.cancel().then(() => null);
        parts.push(part.value);
    }
    const whole = new Uint8Array(size);
    for (const part of parts.reverse()) whole.set(part, size -= part.length);
    return whole;
}

export function forgetLink() {
    history.replaceState(null, "", location.pathname + location.search);
}

/** @param {Program} program */
export async function openLink(program) {
    const hash = location.hash;
    if (!hash.startsWith(marker)) return;
    try {
        const scene = await unpack(hash.slice(marker.length), program.exports.carom_most_file_bytes()).catch(() => {
            throw new Error("it is damaged or cut short. Ask for it again, or for the scene as a file.");
        });
        if (!scene) throw tooLarge(program);
        if (location.hash !== hash) return;
        program.module.FS.writeFile(linkFile, scene);
    } catch (error) {
        return program.send("carom_tell_error", "Cannot open the link", causeOf(error));
    }
    await program.run("carom_open", linkFile, false);
}

/**
 * @param {Program} program
 * @param {string} scene
 * @param {boolean} isStudentsCopy
 */
export async function showLink(program, scene, isStudentsCopy) {
    const link = location.href.split("#")[0] + marker + await pack(scene);
    if (link.length > longestLink) {
        return program.send("carom_tell_error", "No link can be made", "The scene is too large. Send it as a file.");
    }
    const field = element("share-link", HTMLInputElement);
    const state = element("share-state", HTMLElement);
    field.value = link;
    field.onfocus = () => field.select();
    state.textContent = `${link.length} characters`;
    element("share-lab", HTMLElement).hidden = !isStudentsCopy;
    element("share-long", HTMLElement).hidden = link.length <= longLink;
    element("share-local", HTMLElement).hidden = !/^(localhost|127\..*|\[::1?]|0\.0\.0\.0)$/.test(location.hostname);
    element("share-copy", HTMLElement).onclick = () => {
        field.select();
        state.textContent = document.execCommand("copy") ? "Copied" : "Select the link, and copy it";
    };
    element("share", HTMLDialogElement).showModal();
}
