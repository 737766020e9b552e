# Writes OUTPUT, a C++ source that holds each of FILES under its path from ROOT.
set(entries "")
foreach(name IN LISTS FILES)
  file(READ "${ROOT}/${name}" contents)
  string(APPEND entries "    {\"${name}\", R\"embedded(${contents})embedded\"},\n")
endforeach()
# A table of literals compiles in a fraction of the time that a list of strings takes.
file(WRITE "${OUTPUT}" "#include \"base/embedded.hpp\"

static constexpr std::pair<const char*, const char*> table[]{
${entries}};

const primtune::FileTree& primtune::embedded_files() {
  static const FileTree files(std::begin(table), std::end(table));
  return files;
}
")
