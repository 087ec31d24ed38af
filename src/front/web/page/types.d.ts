// The types of what the page's scripts share. This file is only for the type checker.

// The functions of page_main.cpp and page_events.cpp. A CText is the address of a C string.
type CText = number;
interface Exports {
    carom_start(): void;
    carom_tick(): number;
    carom_give_jobs_a_turn(): number;
    carom_run_job(job: number): void;
    carom_keep_work(): void;
    carom_resize(): void;
    carom_most_file_bytes(): number;
    carom_open(file: CText, wasPicked: boolean): void;
    carom_tell(text: CText): void;
    carom_tell_error(title: CText, detail: CText): void;
    carom_is_on_scene(x: number, y: number): number;
    carom_use_finger(isFinger: boolean): void;
    carom_pinch(x: number, y: number, movedX: number, movedY: number, spread: number): void;
    carom_move(x: number, y: number, seconds: number): void;
    carom_button(button: number, isDown: boolean, x: number, y: number, seconds: number): void;
    carom_wheel(right: number, up: number): void;
    carom_leave(): void;
    carom_lose_focus(): void;
    carom_key(place: CText, letter: number, isDown: boolean, isRepeat: boolean, shift: boolean, ctrl: boolean,
              alt: boolean): void;
    carom_type(character: CText): void;
    carom_set_clipboard(text: CText): void;
}

// Emscripten's file system in memory.
interface MemoryFiles {
    mkdirTree(folder: string): void;
    chdir(folder: string): void;
    readFile(file: string): Uint8Array;
    writeFile(file: string, bytes: Uint8Array | string): void;
    utime(file: string, read: number, written: number): void;
    rename(from: string, to: string): void;
    unlink(file: string): void;
    ErrnoError: new (errno: number) => object;
}

interface Emscripten {
    ENV: Record<string, string>;
    FS: MemoryFiles;
    GL: {registerContext(context: WebGL2RenderingContext, options: object): number; makeContextCurrent(id: number): void};
    UTF8ToString(text: CText): string;
    stringToNewUTF8(text: string): CText;
    stackSave(): number;
    stackRestore(top: number): void;
    _free(address: number): void;
}

declare module "*/carom.js" {
    export default function (options: {
        preRun: ((module: Emscripten) => void)[];
        instantiateWasm(imports: WebAssembly.Imports, done: (instance: WebAssembly.Instance) => void): void;
    }): Promise<Emscripten>;
}

// A test defines this before the page loads. The program then reports its state as it does to the desktop's tests.
interface Window {
    caromTest?: {environment: Record<string, string>; read?: (file: string) => string};
}

// Newer than the type checker.
declare class CompressionStream extends TransformStream<Uint8Array, Uint8Array> {
    constructor(format: "deflate" | "gzip");
}
declare class DecompressionStream extends CompressionStream {}
declare namespace WebAssembly {
    const Suspending: new (work: Function) => Function;
    function promising(exported: Function): (...given: unknown[]) => Promise<number>;
}
