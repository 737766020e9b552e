# Writes OUTPUT, a C++ source that holds each of FILES under its path from ROOT.
set(entries "")
foreach(name IN LISTS FILES)
  file(READ "${ROOT}/${name}" contents)
  string(APPEND entries "      {\"${name}\", R\"embedded(${contents})embedded\"},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"base/embedded.hpp\"

const primtune::FileTree& primtune::embedded_files() {
  static const FileTree files{
${entries}  };
  return files;
}
")
