#include "cli/terminal.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <array>
#include <mutex>
#include <utility>

#include "base/clock.h"
#include "base/error.h"
#include "base/home.h"
#include "base/text.h"

namespace ibid::cli {
namespace {

std::recursive_mutex writing;
bool status_shown = false;

void put(std::FILE* stream, std::string_view bytes) {
  std::fwrite(bytes.data(), 1, bytes.size(), stream);
  if (std::fflush(stream) != 0 && stream == stdout) fail_errno("write", "the result");
}

std::string harmless(std::string_view text) {
  std::string safe;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    const bool high_control =
        byte == 0xC2 && i + 1 < text.size() && static_cast<unsigned char>(text[i + 1]) < 0xA0;
    if (high_control) ++i;
    if (high_control || byte == 0x7F || (byte < 0x20 && !is_space(text[i]))) {
      safe += "\uFFFD";
    } else if (byte != '\r') {
      safe += text[i];
    }
  }
  return safe;
}

std::string time_text(double seconds) {
  if (seconds < 90) return formatted("{:.0f} s", std::max(seconds, 1.0));
  if (seconds < 5400) return formatted("{:.0f} min", seconds / 60);
  return formatted("{:.1f} h", seconds / 3600);
}

class ProgressView {
 public:
  void operator()(const Progress& progress) {
    const auto now = Clock::now();
    if (progress.what != what_) {
      what_ = progress.what;
      started_ = now;
      done_at_start_ = progress.done;
      // A step with no total reports only once.
      due_ = progress.total == 0 ? now : now + (is_terminal(stderr) ? Millis(150) : Millis(1000));
    }
    if (now < due_) return;
    due_ = now + (is_terminal(stderr) ? Millis(100) : Millis(5000));
    const std::string line =
        describe(progress, std::chrono::duration<double>(now - started_).count());
    is_terminal(stderr) ? show_status(line) : tell(line);
  }

 private:
  std::string describe(const Progress& progress, double seconds) const {
    if (progress.total == 0) return what_;
    const auto amount = [&](std::uint64_t count) {
      return progress.unit == Progress::Unit::bytes ? size_text(count) : count_of(count, "");
    };
    std::string line = formatted("{}: {} of {} ({}%)", what_, amount(progress.done),
                                 amount(progress.total), progress.done * 100 / progress.total);
    if (progress.done > done_at_start_ && progress.done < progress.total) {
      const auto rate = static_cast<double>(progress.done - done_at_start_) / seconds;
      line += formatted(", {} left",
                        time_text(static_cast<double>(progress.total - progress.done) / rate));
    }
    return line;
  }

  std::string what_;
  Clock::time_point started_;
  Clock::time_point due_;
  std::uint64_t done_at_start_ = 0;
};

}  // namespace

bool is_terminal(std::FILE* stream) {
  return isatty(fileno(stream)) != 0 && environment("TERM") != "dumb";
}

void write(std::FILE* stream, std::string_view text, Style style) {
  constexpr std::array<std::string_view, 7> kCodes = {"", "1", "2", "36", "32", "33", "31"};
  const std::scoped_lock lock(writing);
  clear_status();
  if (style == Style::plain || environment("NO_COLOR") || !is_terminal(stream)) {
    return put(stream, harmless(text));
  }
  put(stream, formatted("\x1b[{}m{}\x1b[0m", kCodes[std::to_underlying(style)], harmless(text)));
}

void print(std::string_view result, Style style) {
  write(stdout, formatted("{}\n", result), style);
}

void print_json(const Json& result) {
  clear_status();
  put(stdout, json_text(result) + '\n');
}

void tell(std::string_view message, Style style) {
  write(stderr, formatted("{}\n", message), style);
}

void show_status(std::string_view text) {
  if (!is_terminal(stderr)) return;
  winsize size{};
  ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
  const std::scoped_lock lock(writing);
  write(stderr, clip(text, size.ws_col > 1 ? size.ws_col - 1 : 79), Style::dim);
  status_shown = true;
}

void clear_status() {
  const std::scoped_lock lock(writing);
  if (std::exchange(status_shown, false)) put(stderr, "\r\x1b[K");
}

Monitor progress_monitor(std::stop_token stop) { return {ProgressView(), std::move(stop)}; }

std::string place_text(const std::string& path, std::uint32_t line, std::uint32_t page) {
  if (page != 0) return formatted("{}, page {}", path, page);
  return line == 0 ? path : formatted("{}:{}", path, line);
}

}  // namespace ibid::cli
