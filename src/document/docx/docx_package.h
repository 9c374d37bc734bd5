#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

struct _xmlDoc;   // NOLINT(bugprone-reserved-identifier): libxml2's names.
struct _xmlNode;  // NOLINT(bugprone-reserved-identifier)

// The XML parts in the ZIP file of an Office document.
namespace ibid {

// An element, or none, on which every call gives nothing. Names are compared without their
// namespace, which differs between the editions of the standard. It lives as long as its part.
class XmlElement {
 public:
  XmlElement() = default;
  explicit XmlElement(const _xmlNode* node) : node_(node) {}
  explicit operator bool() const { return node_ != nullptr; }

  std::string_view name() const;
  std::string_view attribute(std::string_view name) const;
  std::string text() const;
  std::vector<XmlElement> children() const;
  // The first child of that name.
  XmlElement operator[](std::string_view name) const;

  std::string_view value() const { return attribute("val"); }
  int number(int fallback = 0) const;
  // Of a switch such as bold, which is on unless its value says otherwise.
  bool is_on() const;

 private:
  const _xmlNode* node_ = nullptr;
};

struct PackagePart {
  struct Relation {
    std::string type;    // The last name of it, such as "styles".
    std::string target;  // Another part's path, or an address.
  };

  XmlElement root;                                      // None if there is no such part.
  std::unordered_map<std::string, Relation> relations;  // By their ids.
  std::shared_ptr<_xmlDoc> tree;
};

// The package's own relations. Like the next, it throws Error with the reason.
PackagePart open_package(std::string_view zip);
PackagePart related_part(std::string_view zip, const PackagePart& from, std::string_view type);

}  // namespace ibid
