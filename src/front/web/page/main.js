// Puts the page together, and starts the program.
import {causeOf, downloadProgram, element, showNotice, uncover} from "./cover.js";
import {downloadWhatIsSaved, newFolder, pickFile, takeDrops} from "./files.js";
import {Keyboard} from "./keyboard.js";
import {forgetLink, openLink, showLink} from "./link.js";
import {takePointers} from "./pointer.js";
import {Program} from "./program.js";
import {home, keepHomeFolder, workIsAtRisk} from "./storage.js";
import {turnsArePossible} from "./turns.js";

const canvas = element("canvas", HTMLCanvasElement);
const program = new Program(showStop);
const keyboard = new Keyboard(program);
const size = {width: 0, height: 0, density: 0};

/** @param {string} cause */
function showStop(cause) {
    const text = `Carom has stopped: ${cause.replace(/\.$/, "")}. Any work that it kept is offered at the next start.`;
    showNotice(text, () => {
        forgetLink(); // its scene may be what stopped it
        location.reload();
    });
}

/** A canvas is cleared when its size is set, so this is done just before a frame. */
function fitCanvas() {
    const width = Math.max(1, document.body.clientWidth);
    const height = Math.max(1, document.body.clientHeight);
    const density = Math.min(Math.max(devicePixelRatio, 1), 3);
    if (width === size.width && height === size.height && density === size.density) return;
    Object.assign(size, {width, height, density});
    canvas.width = Math.round(width * density);
    canvas.height = Math.round(height * density);
    canvas.style.width = `${width}px`;
    canvas.style.height = `${height}px`;
    program.send("carom_resize");
}

function toggleFullscreen() {
    const refused = () => program.send("carom_tell", "This browser does not let the page fill the screen.");
    const page = document.documentElement;
    Promise.resolve().then(() => document.fullscreenElement ? document.exitFullscreen() : page.requestFullscreen())
        .catch(() => setTimeout(refused));
}

/** @param {CText} address */
function text(address) {
    return program.module.UTF8ToString(address);
}

/** @type {Record<string, (...given: number[]) => unknown>} */
const imports = {
    page_width: () => size.width,
    page_height: () => size.height,
    page_density: () => size.density,
    page_is_fullscreen: () => Boolean(document.fullscreenElement),
    page_toggle_fullscreen: toggleFullscreen,
    page_set_title: (title) => document.title = text(title),
    page_show_state: (cursor, isTyping, hasDialog) => {
        canvas.style.cursor = text(cursor);
        keyboard.follow(isTyping !== 0, hasDialog !== 0);
    },
    page_copy: (copied) => keyboard.copy(text(copied)),
    page_stop: (cause) => program.stop(text(cause)),
    page_pick_file: (extensions) => pickFile(program, text(extensions)),
    page_new_folder: () => program.module.stringToNewUTF8(newFolder(program.module.FS)),
    page_show_link: (scene, isStudentsCopy) => showLink(program, text(scene), isStudentsCopy !== 0),
    page_forget_link: forgetLink,
    page_show_differences: () => {
        element("no-turns", HTMLElement).hidden = turnsArePossible;
        element("differences", HTMLDialogElement).showModal();
    },
};

function listen() {
    takePointers(program, canvas);
    keyboard.listen();
    takeDrops(program);
    addEventListener("resize", () => program.wake());
    addEventListener("hashchange", () => openLink(program).then(() => program.wake()));
    document.addEventListener("visibilitychange", () => program.run("carom_keep_work"));
    addEventListener("beforeunload", (event) => {
        program.run("carom_keep_work");
        // What is typed in a dialog, such as a lesson, is not in the scene until the dialog closes.
        if (workIsAtRisk() || keyboard.hasTypedInDialog) event.preventDefault();
    });
    canvas.addEventListener("webglcontextlost", async () => {
        await program.run("carom_keep_work");
        program.stop("the browser took the graphics away");
    });
}

async function start() {
    const context = canvas.getContext("webgl2", {alpha: false, antialias: false, depth: false});
    if (!context) {
        return showNotice("Carom draws with WebGL 2, which this browser lacks or has turned off. Turn on graphics " +
            "acceleration in its settings, or try another browser.");
    }
    context.getExtension("WEBGL_debug_renderer_info");

    const test = window.caromTest;
    const environment = {HOME: home, CAROM_DATA_DIR: "/carom", ...(test && test.environment)};
    await program.load(await downloadProgram(), imports, environment);
    const {FS, GL} = program.module;
    GL.makeContextCurrent(GL.registerContext(context, {majorVersion: 2, enableExtensionsByDefault: true}));
    await keepHomeFolder(FS);
    downloadWhatIsSaved(FS);

    fitCanvas();
    await program.run("carom_start");
    program.begin(fitCanvas);
    await openLink(program);
    await program.tick();
    if (program.hasStopped) return;
    listen();
    uncover();
    if (test) test.read = (file) => new TextDecoder().decode(FS.readFile(file));
}

start().catch((error) => showNotice(`Carom could not be loaded: ${causeOf(error)}.`, () => location.reload()));
