// The program reads and writes files in memory. This brings files there, and downloads those that it saves.
import {causeOf, element} from "./cover.js";

/** @typedef {import("./program.js").Program} Program */

const filesFolder = "/files/";
let lastFolder = 0;

/**
 * Each file gets a folder of its own, so that none can replace another of the same name, even from an earlier visit.
 * @param {MemoryFiles} files
 */
export function newFolder(files) {
    lastFolder = Math.max(lastFolder + 1, Date.now());
    files.mkdirTree(filesFolder + lastFolder);
    return filesFolder + lastFolder;
}

/** @param {Program} program */
export function tooLarge(program) {
    return new RangeError(`it is larger than the limit of ${program.exports.carom_most_file_bytes() / 2 ** 20} MB`);
}

/**
 * @param {Program} program
 * @param {File} file
 * @param {boolean} wasPicked
 */
async function openFile(program, file, wasPicked) {
    const files = program.module.FS;
    const name = file.name === "-" ? "./-" : file.name; // which would be standard input
    try {
        if (file.size > program.exports.carom_most_file_bytes()) throw tooLarge(program);
        const bytes = new Uint8Array(await file.arrayBuffer());
        files.chdir(newFolder(files)); // so that messages name the file alone
        files.writeFile(name, bytes);
    } catch (error) {
        return program.send("carom_tell_error", `Cannot open ${file.name}`, causeOf(error));
    }
    await program.run("carom_open", name, wasPicked);
    program.wake();
}

/**
 * @param {Program} program
 * @param {string} extensions
 */
export function pickFile(program, extensions) {
    const picker = element("picker", HTMLInputElement);
    // A phone's picker greys out the kinds that it does not know.
    picker.accept = matchMedia("(pointer: coarse)").matches ? "" : extensions;
    picker.value = "";
    picker.onchange = () => picker.files && picker.files[0] && openFile(program, picker.files[0], true);
    picker.click();
}

/** @param {Program} program */
export function takeDrops(program) {
    addEventListener("dragover", (event) => event.preventDefault());
    addEventListener("drop", (event) => {
        event.preventDefault();
        const dropped = event.dataTransfer ? event.dataTransfer.files : [];
        if (dropped.length > 1) program.send("carom_tell", "One scene can be open at a time, so the first was taken.");
        if (dropped.length > 0) openFile(program, dropped[0], false);
    });
}

/**
 * Carom saves a file by renaming a finished draft.
 * @param {MemoryFiles} files
 */
export function downloadWhatIsSaved(files) {
    const rename = files.rename;
    files.rename = (draft, file) => {
        rename(draft, file);
        if (!file.startsWith(filesFolder)) return;
        const link = document.createElement("a");
        link.href = URL.createObjectURL(new Blob([files.readFile(file)], {type: "application/octet-stream"}));
        link.download = file.slice(file.lastIndexOf("/") + 1);
        link.click();
        setTimeout(() => URL.revokeObjectURL(link.href), 60000); // the browser may first ask where to put it
        if (!/\.jsonc?$/i.test(file)) files.unlink(file); // only a scene is read again
    };
}
