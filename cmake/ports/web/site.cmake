# Gathers the static files in ${build}/site.

set(page ${source}/src/front/web/page)
file(GLOB files ${page}/*.js ${page}/*.css)
list(APPEND files ${source}/assets/carom.svg ${build}/carom.js ${build}/notices.txt)

# All but index.html is in a folder named after its contents, so that no cache can mix two versions.
foreach(file IN LISTS files ITEMS ${build}/carom.wasm)
    file(SHA256 ${file} hash)
    string(SHA256 version "${version}${hash}")
endforeach()
string(SUBSTRING ${version} 0 10 version)

file(REMOVE_RECURSE ${build}/site)
file(COPY ${files} DESTINATION ${build}/site/${version})

# Many hosts compress nothing, so the page unpacks the program itself.
file(ARCHIVE_CREATE OUTPUT ${build}/site/${version}/carom.wasm.gz PATHS ${build}/carom.wasm FORMAT raw COMPRESSION GZip)
file(SIZE ${build}/carom.wasm program_bytes)
configure_file(${page}/index.html ${build}/site/index.html @ONLY)
