carom_tests(document USES carom_document)
