#include "base/text.h"
#include "document/scanning.h"

namespace ibid {
namespace {

constexpr std::string_view kCodeExtensions =
    "c h cc cpp cxx c++ hh hpp hxx inl cu cuh m mm cs fs fsx vb java kt kts scala groovy gradle "
    "clj "
    "cljs cljc edn go rs zig nim d swift dart py pyi pyx rb rake php pl pm lua r jl ex exs erl hrl "
    "hs "
    "ml mli elm lisp el scm rkt tcl js mjs cjs jsx ts mts cts tsx vue svelte astro coffee css scss "
    "sass less sh bash zsh fish ps1 psm1 bat cmd awk vim sql graphql gql proto thrift prisma tf "
    "hcl "
    "nix cmake mk bzl bazel dockerfile json jsonc json5 yaml yml toml ini cfg conf properties xml "
    "xsd "
    "xsl plist http rest asm s f f90 pas ada adb v sv vhd vhdl sol glsl hlsl wgsl bib dot "
    "puml mmd diff patch erb jinja j2 hbs";
constexpr std::string_view kCodeNames =
    "makefile gnumakefile dockerfile containerfile justfile rakefile gemfile brewfile procfile "
    "vagrantfile jenkinsfile caddyfile cmakelists.txt meson.build go.mod";
constexpr std::string_view kLockFiles =
    "package-lock.json npm-shrinkwrap.json pnpm-lock.yaml packages.lock.json conda-lock.yml";

}  // namespace

std::optional<Format> format_of(std::string_view path) {
  const std::string name = ascii_lower(file_name(path));
  const std::size_t dot = name.rfind('.');
  const std::string_view extension =
      dot == std::string::npos ? "" : std::string_view(name).substr(dot + 1);
  if (is_one_of(extension, "md markdown mdown mkd mdx qmd rmd")) return Format::markdown;
  if (is_one_of(extension, "html htm xhtml")) return Format::html;
  if (is_one_of(extension, "csv tsv")) return Format::csv;
  if (extension == "pdf") return Format::pdf;
  if (extension == "docx") return Format::docx;
  if (extension == "org") return Format::org;
  if (extension == "canvas") return Format::canvas;
  if (is_one_of(name, kCodeNames) || name.starts_with("dockerfile.")) return Format::code;
  if (is_one_of(extension, "txt text rst adoc asciidoc tex typ textile wiki srt vtt") ||
      is_one_of(name, "readme license licence copying notice authors changelog todo notes")) {
    return Format::text;
  }
  const std::string_view stem = without_extension(name);
  const bool generated = is_one_of(name, kLockFiles) || stem.ends_with(".min") ||
                         stem.ends_with("-min") || stem.ends_with(".bundle") ||
                         stem.ends_with(".chunk");
  if (is_one_of(extension, kCodeExtensions) && !generated) return Format::code;
  return std::nullopt;
}

}  // namespace ibid
