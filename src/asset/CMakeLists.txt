pkg_check_modules(ASSIMP REQUIRED IMPORTED_TARGET GLOBAL assimp)
pkg_check_modules(DRACO REQUIRED IMPORTED_TARGET GLOBAL draco)
pkg_check_modules(EXPAT REQUIRED IMPORTED_TARGET GLOBAL expat)
pkg_check_modules(STB REQUIRED IMPORTED_TARGET GLOBAL stb)
pkg_check_modules(WEBP REQUIRED IMPORTED_TARGET GLOBAL libwebp)
find_library(MESHOPTIMIZER_LIBRARY meshoptimizer REQUIRED)
keel_module(asset keel_def PkgConfig::ASSIMP PkgConfig::DRACO PkgConfig::EXPAT PkgConfig::STB PkgConfig::WEBP
            ${MESHOPTIMIZER_LIBRARY} stdc++)

# Draco has only a C++ interface.
target_sources(keel_asset PRIVATE import/gltf/draco_mesh.cpp)
set_target_properties(keel_asset PROPERTIES CXX_STANDARD 17 CXX_VISIBILITY_PRESET hidden)

# Every humanoid borrows the hero's clips, so a game needs no file for them.
keel_embed(keel_asset hero_model assets/characters/hero.glb)
