// Keys, text and the clipboard. While one of Carom's fields is open, a hidden field of the page has the focus. So dead
// keys, input methods and the keyboard of a phone all work.
import {element} from "./cover.js";

/** @typedef {import("./program.js").Program} Program */

/** @type {Record<string, string>} */
const sdlNames = {
    Enter: "Return", NumpadEnter: "Keypad Enter", NumpadAdd: "Keypad +", NumpadSubtract: "Keypad -", Minus: "-",
    Equal: "=", BracketLeft: "[", BracketRight: "]", Comma: ",", Period: ".",
};

// The hidden field is never empty, since a phone tells of Backspace only by what it removes.
const filler = " ".repeat(200);

/**
 * Reloading, the developer's tools, and pasting, which comes as an event of its own. F5 alone presents.
 * @param {KeyboardEvent} event
 */
function isForBrowser(event) {
    const command = event.ctrlKey || event.metaKey;
    const letter = /^[a-z]$/i.test(event.key) ? event.key.toUpperCase() : event.code.replace("Key", "");
    return event.code === "F12" || (command && ["R", "F5", "V", "I"].includes(letter));
}

export class Keyboard {
    /** @param {Program} program */
    constructor(program) {
        this.program = program;
        this.field = element("typing", HTMLTextAreaElement);
        this.sent = [""]; // the field's characters, as the program knows them
        this.isTyping = false;
        this.hasTypedInDialog = false;
    }

    listen() {
        addEventListener("keydown", (event) => this.takeKey(event));
        addEventListener("keyup", (event) => this.takeKey(event));
        document.addEventListener("paste", (event) => this.paste(event));
        this.field.oninput = () => this.takeText();
        // Some phones show their keyboard only for a focus that is given during a tap.
        element("canvas", HTMLElement).onclick = () => this.isTyping && this.field.focus();
    }

    /**
     * @param {boolean} isTyping
     * @param {boolean} hasDialog
     */
    follow(isTyping, hasDialog) {
        if (!hasDialog) this.hasTypedInDialog = false;
        if (isTyping === this.isTyping) return;
        this.isTyping = isTyping;
        this.field.value = filler;
        this.sent = [...filler];
        if (isTyping) this.field.focus();
        else this.field.blur();
    }

    /** @param {string} character */
    type(character) {
        this.program.send("carom_type", character);
        if (this.isTyping) this.hasTypedInDialog = true;
    }

    /**
     * @param {string} place
     * @param {boolean} ctrl
     */
    tap(place, ctrl = false) {
        this.program.send("carom_key", place, 0, true, false, false, ctrl, false);
        this.program.send("carom_key", place, 0, false, false, false, false, false);
    }

    /** @param {KeyboardEvent} event */
    takeKey(event) {
        const isDown = event.type === "keydown";
        const isComposing = event.isComposing || event.keyCode === 229 || (event.key === "Dead" && this.isTyping);
        if (isDown && (document.querySelector("dialog[open]") || isComposing || isForBrowser(event))) return;
        if (isDown && !element("cover", HTMLElement).hidden) return;
        event.preventDefault();

        // Windows gives AltGr as Ctrl with Alt, and a Mac types with Alt.
        const isCharacter = [...event.key].length === 1;
        const typesWithAlt = isCharacter && (event.getModifierState("AltGraph") ||
            (event.altKey && (event.ctrlKey || !/^[a-z0-9]$/i.test(event.key) && this.isTyping)));
        const ctrl = (event.ctrlKey || event.metaKey) && !typesWithAlt;
        const alt = event.altKey && !typesWithAlt;
        const code = event.code || event.key; // a phone's keys have no place
        const place = sdlNames[code] || code.replace(/^(Key|Digit|Arrow)/, "");
        const letter = isCharacter && !code.startsWith("Numpad") ? event.key.codePointAt(0) || 0 : 0;
        // The program makes the text of a key that comes just before a field has opened.
        this.program.send("carom_key", place, letter, isDown, event.repeat, event.shiftKey, ctrl, alt);
        if (isDown && isCharacter && !ctrl && !alt) this.type(event.key);
        // While its Command key is down, a Mac does not tell of the release of any other.
        if (isDown && event.metaKey) this.program.send("carom_key", place, letter, false, false, false, true, false);
    }

    /** A phone may rewrite a whole word, so the field is compared with what it held. */
    takeText() {
        const now = [...this.field.value];
        let same = 0;
        while (same < now.length && now[same] === this.sent[same]) ++same;
        for (let index = same; index < this.sent.length; ++index) this.tap("Backspace");
        for (const character of now.slice(same)) {
            if (character === "\n") this.tap("Return");
            else this.type(character);
        }
        this.sent = now;
    }

    /** @param {ClipboardEvent} event */
    paste(event) {
        if (!event.clipboardData || document.querySelector("dialog[open]")) return;
        event.preventDefault();
        this.program.send("carom_set_clipboard", event.clipboardData.getData("text/plain"));
        this.tap("V", true);
        if (this.isTyping) this.hasTypedInDialog = true;
    }

    /**
     * Unlike navigator.clipboard, this works on a host without HTTPS.
     * @param {string} text
     */
    copy(text) {
        const fill = (/** @type {ClipboardEvent} */ event) => {
            event.preventDefault();
            if (event.clipboardData) event.clipboardData.setData("text/plain", text);
        };
        const refused = () => this.program.send("carom_tell_error", "Nothing was copied", "The browser refused.");
        document.addEventListener("copy", fill);
        const isCopied = document.execCommand("copy");
        document.removeEventListener("copy", fill);
        if (isCopied) return;
        Promise.resolve().then(() => navigator.clipboard.writeText(text)).catch(() => setTimeout(refused));
    }
}
