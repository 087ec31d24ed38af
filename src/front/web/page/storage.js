// Mirrors the preferences and the copies of unsaved work in localStorage, which can be written as the page closes.

export const home = "/home/carom";
const keyPrefix = "carom:";
const noSpace = 51; // Emscripten's ENOSPC
const noPermission = 2; // EACCES

/** @type {Set<string>} */
const unkept = new Set();

/** Whether there is unsaved work that a reload would lose. */
export function workIsAtRisk() {
    return unkept.size > 0;
}

/** @param {string} file */
function folderOf(file) {
    return file.slice(0, file.lastIndexOf("/"));
}

/** @param {string} file */
function isWork(file) {
    return file.includes("/recovery/");
}

/** @type {Map<string, Promise<boolean>>} */
const claims = new Map();

/**
 * Holds a folder of work until the page closes, so that no other tab offers it. False if another tab has it.
 * @param {string} folder
 */
function claim(folder) {
    /** @type {Promise<boolean>} */
    const claimed = claims.get(folder) || new Promise((resolve) => {
        if (!navigator.locks) return resolve(true); // a page without HTTPS has none
        navigator.locks.request(keyPrefix + folder, {ifAvailable: true}, (lock) => {
            resolve(lock !== null);
            return lock && new Promise(() => {});
        }).catch(() => resolve(true));
    });
    claims.set(folder, claimed);
    return claimed;
}

function storedFiles() {
    try {
        return Object.keys(localStorage).filter((key) => key.startsWith(keyPrefix + home + "/"))
            .map((key) => key.slice(keyPrefix.length));
    } catch (blocked) {
        return [];
    }
}

/**
 * Each value is the time of writing, a line break, and the file's text.
 * @param {MemoryFiles} files
 */
async function bringBack(files) {
    for (const file of storedFiles()) {
        if (isWork(file) && !await claim(folderOf(file))) continue;
        const value = localStorage.getItem(keyPrefix + file);
        if (value === null) continue;
        const time = parseInt(value) || 0;
        files.mkdirTree(folderOf(file));
        files.writeFile(file, value.slice(value.indexOf("\n") + 1));
        files.utime(file, time, time);
    }
}

/** @param {MemoryFiles} files */
export async function keepHomeFolder(files) {
    files.mkdirTree(home);
    await bringBack(files);
    const {rename, unlink} = files;

    files.rename = (draft, file) => {
        try {
            if (isWork(file)) claim(folderOf(file));
            if (file.startsWith(home + "/")) {
                const text = new TextDecoder().decode(files.readFile(draft));
                localStorage.setItem(keyPrefix + file, `${Date.now()}\n${text}`);
            }
            unkept.delete(file);
        } catch (error) {
            // The program then says that the work is not safe. Preferences are not worth a message.
            if (isWork(file)) {
                unkept.add(file);
                const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
                throw new files.ErrnoError(isFull ? noSpace : noPermission);
            }
        }
        rename(draft, file);
    };

    files.unlink = (file) => {
        if (file.endsWith("/start.json")) unkept.clear(); // the copy is discarded, even if it was never written
        if (storedFiles().includes(file)) localStorage.removeItem(keyPrefix + file);
        unlink(file);
    };
}
