#include "index/vector_store.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstring>
#include <limits>
#include <random>
#include <ranges>

#include "base/error.h"
#include "base/parallel.h"
#include "index/dot_products.h"

namespace ibid {
namespace {

// The file is a header and then rows, each of a vector's bytes and a trailer.
struct Header {
  std::uint64_t magic = 0x3163'6576'6469'6269;  // "ibidvec1"
  std::uint64_t edition = 0;                    // New whenever the file is written from its start.
  std::uint64_t dimensions = 0;
};

struct Trailer {
  std::uint64_t key;
  float scale;
  std::uint32_t unused;
};

constexpr std::uint32_t kNoRow = std::numeric_limits<std::uint32_t>::max();
constexpr std::size_t kMaxDimensions = 16'384;

template <typename Record>
std::string_view bytes_of(const Record& record) {
  return {reinterpret_cast<const char*>(&record), sizeof record};
}

// The signs of the first 64 of these bytes, in an order of its own.
std::uint64_t signs_of(const void* values, std::size_t size) {
  std::array<std::uint64_t, 8> words{};
  size >= sizeof words ? std::memcpy(words.data(), values, sizeof words)
                       : std::memcpy(words.data(), values, size);
  std::uint64_t signs = 0;
  for (std::size_t i = 0; i < words.size(); ++i) signs |= (words[i] & 0x8080'8080'8080'8080) >> i;
  return signs;
}

std::string new_file(std::size_t dimensions) {
  std::random_device random;
  return std::string(
      bytes_of(Header{.edition = std::uniform_int_distribution<std::uint64_t>(1)(random),
                      .dimensions = dimensions}));
}

}  // namespace

VectorStore::VectorStore(const Path& folder, const std::string& model_id)
    : file_(folder / (model_id + ".vectors")) {}

std::size_t VectorStore::row_size() const { return dimensions_ + sizeof(Trailer); }

const char* VectorStore::row(std::size_t number) const {
  return mapped_.bytes().data() + sizeof(Header) + (number * row_size());
}

void VectorStore::reload() {
  // A mapping is kept while the file is the same, since a new one faults in every page again.
  std::error_code missing;
  const auto size = std::filesystem::file_size(file_, missing);
  if (!missing && size == mapped_.bytes().size()) return;
  mapped_ = missing ? MappedFile() : MappedFile(file_);

  Header header{.magic = 0};
  if (mapped_.bytes().size() >= sizeof header) {
    std::memcpy(&header, mapped_.bytes().data(), sizeof header);
  }
  if (header.magic != Header().magic || header.dimensions > kMaxDimensions) header = {};
  dimensions_ = header.dimensions;
  const std::size_t rows =
      dimensions_ == 0 ? 0 : (mapped_.bytes().size() - sizeof header) / row_size();
  if (header.edition != edition_ || rows < row_count_ || row_count_ == 0) {
    edition_ = header.edition;
    row_count_ = 0;
    rows_.clear();
    scales_.clear();
    rows_.reserve(rows);
    signs_.assign((dimensions_ + 63) / 64, {});
    for (auto& column : signs_) column.reserve(rows);
  }
  for (; row_count_ < rows; ++row_count_) {
    Trailer trailer{};
    std::memcpy(&trailer, row(row_count_) + dimensions_, sizeof trailer);
    if (trailer.scale > 0 && trailer.scale < 1) rows_[trailer.key] = row_count_;
    scales_.push_back(trailer.scale);
    for (std::size_t at = 0; at < dimensions_; at += 64) {
      signs_[at / 64].push_back(signs_of(row(row_count_) + at, dimensions_ - at));
    }
  }
  matched_ = false;
}

Coverage VectorStore::attach(std::shared_ptr<const Snapshot> snapshot) {
  reload();
  if (matched_ && snapshot == attached_) return coverage_;
  attached_ = std::move(snapshot);
  matched_ = true;
  coverage_ = {};
  row_of_passage_.assign(attached_->passage_slots(), kNoRow);
  for (const Snapshot::Part& part : attached_->parts()) {
    const auto keys = part.segment.vector_keys();
    for (std::size_t i = 0; i < keys.size(); ++i) {
      if (keys[i] == 0 || !attached_->is_live(part.first_note + part.segment.passages()[i].note)) {
        continue;
      }
      ++coverage_.passages;
      if (const auto found = rows_.find(keys[i]); found != rows_.end()) {
        ++coverage_.embedded;
        row_of_passage_[part.first_passage + i] = found->second;
      }
    }
  }
  return coverage_;
}

std::vector<float> VectorStore::similarities(const Embedding& query) const {
  std::vector<float> cosines(row_of_passage_.size(), kNoVector);
  if (query.values.size() != dimensions_) return cosines;
  constexpr std::size_t kRowsPerStep = 16'384;
  std::vector<float> products(row_count_);
  std::atomic<std::size_t> next = 0;
  run_on_threads(std::min(core_count(), 1 + (row_count_ / kRowsPerStep / 2)), [&] {
    for (std::size_t first = 0; (first = next.fetch_add(kRowsPerStep)) < row_count_;) {
      dot_products(query.values, row(first), row_size(),
                   std::span(products).subspan(first, std::min(kRowsPerStep, row_count_ - first)));
    }
  });
  for (auto [cosine, number] : std::views::zip(cosines, row_of_passage_)) {
    if (number != kNoRow) cosine = products[number] * scales_[number] * query.scale;
  }
  return cosines;
}

std::vector<std::uint32_t> VectorStore::roughly_nearest(const Embedding& query,
                                                        std::size_t count) const {
  if (query.values.size() != dimensions_) return {};
  std::vector<std::uint16_t> distances(row_count_);
  for (std::size_t at = 0; at < dimensions_; at += 64) {
    add_bit_distances(signs_of(&query.values[at], dimensions_ - at), signs_[at / 64].data(),
                      distances);
  }
  // The bar only falls, as soon as enough passages are within it.
  std::size_t bar = dimensions_;
  std::size_t within = 0;
  std::vector<std::size_t> at_distance(dimensions_ + 1);
  std::vector<std::uint32_t> near;
  for (std::uint32_t passage = 0; passage < row_of_passage_.size(); ++passage) {
    const std::uint32_t number = row_of_passage_[passage];
    if (number == kNoRow || distances[number] > bar) continue;
    near.push_back(passage);
    ++at_distance[distances[number]];
    for (++within; within - at_distance[bar] >= count;) within -= at_distance[bar--];
  }
  std::erase_if(near, [&](std::uint32_t one) { return distances[row_of_passage_[one]] > bar; });
  return near;
}

float VectorStore::similarity(const Embedding& query, std::uint32_t passage) const {
  const std::uint32_t number = row_of_passage_[passage];
  if (number == kNoRow || query.values.size() != dimensions_) return kNoVector;
  float product = 0;
  dot_products(query.values, row(number), row_size(), {&product, 1});
  return product * scales_[number] * query.scale;
}

bool VectorStore::add_to(std::span<float> sum, std::uint32_t passage, float weight) const {
  const std::uint32_t number = row_of_passage_[passage];
  if (number == kNoRow || sum.size() != dimensions_) return false;
  const auto* values = reinterpret_cast<const std::int8_t*>(row(number));
  weight *= scales_[number];
  for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += weight * static_cast<float>(values[i]);
  return true;
}

void VectorStore::append(std::span<const std::uint64_t> keys, std::span<const Embedding> vectors) {
  if (vectors.empty()) return;
  if (dimensions_ != vectors.front().values.size()) {
    replace_file(file_, new_file(vectors.front().values.size()));
    mapped_ = {};
    reload();
  }
  std::string bytes;
  for (const auto [key, vector] : std::views::zip(keys, vectors)) {
    bytes.append(reinterpret_cast<const char*>(vector.values.data()), vector.values.size());
    bytes += bytes_of(Trailer{key, vector.scale, 0});
  }
  // Writing after the last whole row covers any part of one that a kill left.
  const Descriptor file = open_file(file_, O_WRONLY);
  lseek(file.get(), static_cast<off_t>(sizeof(Header) + (row_count_ * row_size())), SEEK_SET);
  write_all(file, bytes, file_);
  reload();
}

void VectorStore::compact() {
  // The margin keeps the vectors of a folder that is only away for a while.
  constexpr std::size_t kMargin = 5'000;
  const Coverage coverage = attach(attached_);
  if (coverage.embedded == 0 || row_count_ < (2 * coverage.embedded) + kMargin) return;
  drop_unused();
}

void VectorStore::drop_unused() {
  attach(attached_);
  std::string bytes = new_file(dimensions_);
  std::vector<bool> kept(row_count_);
  for (const std::uint32_t number : row_of_passage_) {
    if (number == kNoRow || kept[number]) continue;
    kept[number] = true;
    bytes.append(row(number), row_size());
  }
  replace_file(file_, bytes);
  reload();
}

}  // namespace ibid
