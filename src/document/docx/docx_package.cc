#include "document/docx/docx_package.h"

#include <archive.h>
#include <archive_entry.h>
#include <libxml/parser.h>

#include <array>
#include <charconv>

#include "base/error.h"
#include "base/text.h"
#include "document/scanning.h"

namespace ibid {
namespace {

using namespace std::string_view_literals;

constexpr std::uint64_t kLargestPart = 60'000'000;
constexpr std::string_view kEncrypted = "it is protected by a password; save a copy without one";

[[noreturn]] void fail_damaged() { fail(Fault::damaged, "it is damaged, or not a Word document"); }

std::string_view text_of(const xmlChar* text) {
  return text == nullptr ? "" : reinterpret_cast<const char*>(text);
}

// Empty if there is no such file.
std::string unzipped(std::string_view zip, std::string_view path) {
  const std::unique_ptr<archive, decltype(&archive_read_free)> reader(archive_read_new(),
                                                                      archive_read_free);
  archive_read_support_format_zip_seekable(reader.get());
  if (archive_read_open_memory(reader.get(), zip.data(), zip.size()) != ARCHIVE_OK) fail_damaged();
  archive_entry* entry = nullptr;
  for (int status = 0; (status = archive_read_next_header(reader.get(), &entry)) != ARCHIVE_EOF;) {
    if (status < ARCHIVE_WARN) fail_damaged();
    const char* name = archive_entry_pathname(entry);
    if (name == nullptr || ascii_lower(name) != ascii_lower(path)) continue;
    if (archive_entry_is_encrypted(entry) != 0) fail(Fault::damaged, "{}", kEncrypted);
    std::string bytes;
    std::array<char, 1 << 16> buffer{};
    while (const auto size = archive_read_data(reader.get(), buffer.data(), buffer.size())) {
      if (size < 0) fail_damaged();
      bytes.append(buffer.data(), size);
      if (bytes.size() > kLargestPart) {
        fail(Fault::limit, "its text unpacks to more than {}", size_text(kLargestPart));
      }
    }
    return bytes;
  }
  return {};
}

PackagePart parsed(const std::string& xml) {
  if (xml.empty()) return {};
  xmlInitParser();
  const std::shared_ptr<xmlDoc> tree(
      xmlReadMemory(xml.data(), static_cast<int>(xml.size()), nullptr, nullptr,
                    XML_PARSE_NONET | XML_PARSE_NO_XXE | XML_PARSE_COMPACT | XML_PARSE_NOERROR |
                        XML_PARSE_NOWARNING),
      xmlFreeDoc);
  // The standard forbids a DTD, and so all entities of a file's own.
  if (!tree || tree->intSubset != nullptr) fail_damaged();
  return {.root = XmlElement(xmlDocGetRootElement(tree.get())), .tree = tree};
}

void add_relations(std::string_view zip, std::string_view path, PackagePart& part) {
  const std::string_view name = file_name(path);
  const std::string folder(path.substr(0, path.size() - name.size()));
  const PackagePart list = parsed(unzipped(zip, formatted("{}_rels/{}.rels", folder, name)));
  for (const XmlElement relation : list.root.children()) {
    std::string target(relation.attribute("Target"));
    if (target.starts_with('/')) {
      target.erase(0, 1);
    } else if (relation.attribute("TargetMode") != "External") {
      target.insert(0, folder);
    }
    part.relations[std::string(relation.attribute("Id"))] = {
        std::string(file_name(relation.attribute("Type"))), target};
  }
}

}  // namespace

std::string_view XmlElement::name() const { return node_ == nullptr ? "" : text_of(node_->name); }

std::string_view XmlElement::attribute(std::string_view name) const {
  if (node_ == nullptr) return {};
  for (const xmlAttr* each = node_->properties; each != nullptr; each = each->next) {
    if (text_of(each->name) == name && each->children != nullptr) {
      return text_of(each->children->content);
    }
  }
  return {};
}

std::string XmlElement::text() const {
  std::string text;
  if (node_ == nullptr) return text;
  for (const xmlNode* child = node_->children; child != nullptr; child = child->next) {
    if (xmlNodeIsText(child) != 0 || child->type == XML_CDATA_SECTION_NODE)
      text += text_of(child->content);
  }
  return text;
}

std::vector<XmlElement> XmlElement::children() const {
  std::vector<XmlElement> children;
  if (node_ == nullptr) return children;
  for (const xmlNode* child = node_->children; child != nullptr; child = child->next) {
    if (child->type == XML_ELEMENT_NODE) children.emplace_back(child);
  }
  return children;
}

XmlElement XmlElement::operator[](std::string_view name) const {
  if (node_ == nullptr) return {};
  for (const xmlNode* child = node_->children; child != nullptr; child = child->next) {
    if (child->type == XML_ELEMENT_NODE && text_of(child->name) == name) return XmlElement(child);
  }
  return {};
}

int XmlElement::number(int fallback) const {
  const std::string_view text = value();
  std::from_chars(text.data(), text.data() + text.size(), fallback);
  return fallback;
}

bool XmlElement::is_on() const {
  return node_ != nullptr && !is_one_of(value(), "0 false off none");
}

PackagePart open_package(std::string_view zip) {
  // Word keeps both old and encrypted documents in a compound file, whose names are in UTF-16.
  const bool compound = zip.starts_with("\xD0\xCF\x11\xE0");
  if (compound && zip.contains("E\0n\0c\0r\0y\0p\0t\0e\0d\0P\0a\0c\0k"sv)) {
    fail(Fault::damaged, "{}", kEncrypted);
  }
  if (compound || zip.starts_with("{\\rtf")) {
    fail(Fault::damaged, "it is in the older {} format; save it as .docx",
         compound ? ".doc" : ".rtf");
  }
  PackagePart package;
  add_relations(zip, "", package);
  return package;
}

PackagePart related_part(std::string_view zip, const PackagePart& from, std::string_view type) {
  for (const auto& [id, relation] : from.relations) {
    if (relation.type != type) continue;
    PackagePart part = parsed(unzipped(zip, relation.target));
    add_relations(zip, relation.target, part);
    return part;
  }
  return {};
}

}  // namespace ibid
