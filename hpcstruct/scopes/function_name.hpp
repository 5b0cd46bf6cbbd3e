#pragma once

#include <string>

#include "hpcstruct/scopes/body_users.hpp"
#include "hpcstruct/scopes/folded.hpp"

namespace plumbline::hpcstruct {

struct FunctionName {
  std::string text;  // As reports show it. It is never empty.
  ContextRole role = ContextRole::kUntold;
  bool is_folded = false;
};

// For use by one thread.
class FunctionNames {
 public:
  // `decoder` may be null.
  FunctionNames(const DebugInfo& info, const FunctionTable& table, SourceReader& reader, Decoder* decoder,
                const TextPool& texts)
      : binary_(info.binary()),
        texts_(texts),
        reader_(reader),
        folded_(info, reader.units(), decoder),
        users_(binary_, table, decoder) {}

  FunctionName of(const Function& function, const FunctionSource& source);

 private:
  FunctionName name_as(std::string_view symbol, const Function& function, const FunctionSource& source);
  std::string host_name(std::string_view host, const Function& body, const FunctionSource& source, int depth);

  const Binary& binary_;
  const TextPool& texts_;
  SourceReader& reader_;
  FoldedFunctions folded_;
  BodyUsers users_;
};

}  // namespace plumbline::hpcstruct
