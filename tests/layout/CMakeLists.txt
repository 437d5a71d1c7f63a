find_package(Python3 REQUIRED COMPONENTS Interpreter)
list(JOIN library_modules " " modules)
keel_run(layout.rules ENVIRONMENT "KEEL_MODULES=${modules} importer demo cli"
         COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_rules.py)
