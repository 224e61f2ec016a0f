#include "cc/driver/missing_names.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <numeric>
#include <set>
#include <sstream>
#include <string_view>

namespace gpulearn::cc {
namespace {

// The names that start with `prefix` and then with one of the `words`, which spaces separate.
struct Family {
  const char* prefix;
  const char* words;
  const char* subject;  // Null if only some of the family is missing.
};

// The first that matches counts. A program's own `cudaStatus` or `CUBLAS_CHECK` matches none.
constexpr Family families[] = {
    {"cublas", "Ca Cc Cd Cg Ch Cm Cr Cs Ct Z Ic Iz Scas Scnrm Dz", "cuBLAS on complex numbers is"},
    {"cublas", "Lt", "cuBLASLt is"},
    {"cublas", "Xt", "cuBLASXt is"},
    {"cublas",
     "Alloc Asum Axpy Copy Create Destroy Dot Emulation Free Gemm Get Hgemm HS Ia Id Init Is Log "
     "Nrm Rot Scal Set Shutdown Swap TS Das Dax Dc Dd Dg Dm Dn Dr Ds Dt Sa Sd Sg Sm Sn Sr Ss Stb "
     "Stp Str",
     nullptr},
    {"CUBLAS_", "COMPUTE_ EMULATION_ FP GEMM_ OP_ STATUS_", nullptr},
    {"curand",
     "Create Destroy Direction Discrete Distribution Histogram _mrg Generate Get Make Method Set "
     "State _discrete _log _mtgp "
     "_normal _poisson _uniform",
     nullptr},
    {"CURAND_", "DIRECTION_ ORDERING_ RNG_ STATUS_", nullptr},
    {"cuda", "GL Graphics", "OpenGL is"},
    {"cuda", "Ipc", "sharing memory between processes is"},
    {"cuda",
     "CGScope Child LogIter LogLevel NvSci Offset3D Peer Prefer "
     "Access Address Array Async Atomic Bind Boundary Channel Choose Cluster Compute Conditional "
     "Configure Create Ctx Destroy Dev Driver EGL Emulation Enable Error Event External Filter "
     "Flush Format Free Func GPUDirect Get Graph Grid Host Import Init Jit Kernel Launch Library "
     "Limit Logs Malloc Mem Mipmapped Occ Peek Pointer Profiler ReadMode Res Runtime Set Shared "
     "Signal Stream Surface Sync Texture Thread Trigger UUID Unbind UserObject VDPAU Wait",
     nullptr},
    {"cu",
     "Array Checkpoint Coredump Ctx External Green Import Multicast Device Driver Event Func "
     "GetError GetProc Graph Init Ipc Kernel Launch Library "
     "Link "
     "Mem Module Occupancy Pointer Profiler Stream Surf Tensor Tex",
     "the driver API is"},
    {"CU",
     "_ access address array ctx dev external green host launch limit multicast pointer shared "
     "context device event func graph ipc jit kernel library link mem module result "
     "stream surf tensor tex uuid",
     "the driver API is"},
    {"CUDA_", "ERROR_INVALID ERROR_NO ERROR_OUT_ MEMCPY2D MEMCPY3D SUCCESS", "the driver API is"},
    {"CUDA_", "C_ R_", "this type of number is"},
    {"nvtx", "Counter Domain Mem Name Payload Resource Scope SyncUser", nullptr},
    {"tex", "1DGrad 1DLayered 1DLod 2DGrad 2DLayered 2DLod 3DGrad 3DLod Cubemap", nullptr},
    {"surfCubemap", "", nullptr},
    {"make_cuda", "", nullptr},
    {"__",
     "all any ballot bfloat brev builtin_assume byte_ cluster cvta dp double float fma fns funnel "
     "half hadd hfma hmul hsub int is ld ll match mbarrier nanosleep nv_ pipeline prof reduce shfl "
     "st sync thread uint ull v",
     nullptr},
};

const Family* family_of(const std::string& name) {
  for (const Family& family : families) {
    if (name.rfind(family.prefix, 0) != 0) continue;
    if (*family.words == '\0') return &family;
    std::istringstream words(family.words);
    for (std::string word; words >> word;) {
      if (name.rfind(family.prefix + word, 0) == 0) return &family;
    }
  }
  return nullptr;
}

bool is_in_name(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

std::string_view name_at(std::string_view text, size_t start) {
  size_t end = start;
  while (end < text.size() && is_in_name(text[end])) ++end;
  return text.substr(start, end - start);
}

std::string without_colours(const std::string& line) {
  std::string plain;
  for (size_t at = 0; at < line.size(); ++at) {
    if (line[at] != '\x1b') {
      plain += line[at];
    } else {
      at = std::min(line.find_first_of("mK", at), line.size());
    }
  }
  return plain;
}

// The name that an error of g++ or clang calls undeclared, or nothing. It is the first in quotes.
std::string undeclared_in(const std::string& error) {
  for (const char* words :
       {"was not declared", "has not been declared", "does not name a type", "no arguments to",
        "undeclared identifier", "unknown type name", "no template named", "global namespace"}) {
    if (error.find(words) == std::string::npos) continue;
    const size_t quote = std::min(error.find('\''), error.find("\xE2\x80\x98"));
    if (quote == std::string::npos) break;
    const auto start =
        std::find_if(error.begin() + static_cast<std::ptrdiff_t>(quote), error.end(), is_in_name);
    return std::string(name_at(error, start - error.begin()));
  }
  return "";
}

// How many letters must be added, dropped or changed. Their case does not count.
size_t letters_between(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t i = 1; i <= b.size(); ++i) {
      const size_t changed = diagonal + (std::tolower(letter) == std::tolower(b[i - 1]) ? 0 : 1);
      diagonal = row[i];
      row[i] = std::min({changed, row[i] + 1, row[i - 1] + 1});
    }
  }
  return row.back();
}

std::string sentence_for(const std::string& name, const std::set<std::string_view>& known) {
  const char* const outcome = "this program needs nvcc and a GPU";
  if (const char* subject = family_of(name)->subject)
    return std::string(subject) + " not simulated (`" + name + "`), so " + outcome;
  std::string closest;
  size_t least = 3;
  for (const std::string_view other : known) {
    if (other.substr(0, 2) != name.substr(0, 2)) continue;
    if (const size_t letters = letters_between(name, other); letters < least)
      least = letters, closest = other;
  }
  if (least == 0) return "CUDA has no `" + name + "`: write `" + closest + "`";
  if (!closest.empty())
    return "`" + name + "` is not simulated: did you mean `" + closest + "`? If not, " + outcome;
  return "`" + name + "` is not simulated; if it is CUDA's name and not your own, " + outcome;
}

// Debian puts a toolkit's headers among the system's, where they cannot be told apart.
bool is_in_real_toolkit(const std::filesystem::path& header) {
  std::error_code ignored;
  const auto is_toolkit = [&](const std::filesystem::path& folder) {
    return std::filesystem::exists(folder / "crt/host_config.h", ignored) &&
           !std::filesystem::exists(folder / "stdio.h", ignored);
  };
  return is_toolkit(header.parent_path()) || is_toolkit(header.parent_path().parent_path());
}

}  // namespace

std::vector<MissingName> missing_cuda_names(const std::string& log) {
  std::vector<MissingName> missing;
  std::set<std::string> seen;
  std::istringstream lines(log);
  for (std::string line; std::getline(lines, line);) {
    line = without_colours(line);
    const size_t error = line.find(": error: ");
    if (error == std::string::npos) continue;
    const std::string name = undeclared_in(line.substr(error));
    if (family_of(name) == nullptr || !seen.insert(name).second) continue;
    const size_t column = line.rfind(':', error - 1);
    missing.push_back({line.substr(0, std::min(column, error)), name});
  }
  return missing;
}

std::string refuse_names(const std::vector<MissingName>& missing, const std::string& headers) {
  std::set<std::string_view> known;
  for (size_t at = 0; at < headers.size(); ++at) {
    if (is_in_name(headers[at])) at += known.insert(name_at(headers, at)).first->size();
  }
  std::string errors;
  std::set<std::string_view> told;
  for (const auto& [place, name] : missing) {
    const char* subject = family_of(name)->subject;
    if (known.count(name) == 0 && (subject == nullptr || told.insert(subject).second))
      errors += place + ": error: " + sentence_for(name, known) + "\n";
  }
  return errors;
}

std::string refuse_real_header(const std::string& log) {
  std::string place;
  std::istringstream lines(log);
  for (std::string line; std::getline(lines, line);) {
    line = without_colours(line);
    const std::filesystem::path file = line.substr(0, line.find(':'));
    if (line.find(" error: ") != std::string::npos) {
      if (place.empty() || !is_in_real_toolkit(file)) break;
      return place + ": error: this includes `" + file.filename().string() +
             "` of the real CUDA toolkit, which is not simulated, so this program needs nvcc and a "
             "GPU\n";
    }
    // As in `In file included from lab.cu:3:`.
    const size_t from = file.string().find(" from ");
    if (from != std::string::npos && !is_in_real_toolkit(file.string().substr(from + 6)))
      place = line.substr(from + 6, line.size() - from - 7);
  }
  return "";
}

}  // namespace gpulearn::cc
