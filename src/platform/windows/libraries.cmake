target_link_libraries(carom_platform PRIVATE dwrite ole32 shell32 uuid)
