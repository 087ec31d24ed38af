// Starts the page, or says why it cannot be started. This is not a module, so that it runs where they do not.
(function () {
    // A function that returns a vector, and one with a try block: WebAssembly's SIMD and its exceptions.
    const probe = [0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123, 3, 2, 1, 0,
        10, 11, 1, 9, 0, 6, 64, 11, 65, 0, 253, 15, 11];

    /** @param {string} text */
    function refuse(text) {
        /** @type {HTMLElement} */ (document.getElementById("progress")).hidden = true;
        /** @type {HTMLElement} */ (document.getElementById("notice")).textContent = text;
    }

    if (location.protocol === "file:") {
        refuse("A browser does not run Carom from a folder on your disk. Copy the folder to a web host, or run " +
            "“python3 -m http.server” in it and open the address that it prints.");
    } else if (typeof WebAssembly !== "object" || !WebAssembly.validate(new Uint8Array(probe)) ||
               typeof DecompressionStream !== "function") {
        refuse("This browser is too old for Carom, or has WebAssembly turned off. Try a current one.");
    } else {
        import("./main.js").catch(() => refuse("Carom could not be loaded. Check the connection, and reload."));
    }
})();
