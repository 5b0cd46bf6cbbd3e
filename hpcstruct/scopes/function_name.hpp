#pragma once

#include <string>

#include "hpcstruct/scopes/body_users.hpp"
#include "hpcstruct/scopes/twins.hpp"

namespace plumbline::hpcstruct {

// For use by one thread.
class FunctionNames {
 public:
  // `decoder` may be null.
  FunctionNames(const DebugInfo& info, const FunctionTable& table, SourceReader& reader, Decoder* decoder,
                const TextPool& texts)
      : binary_(info.binary()),
        texts_(texts),
        reader_(reader),
        twins_(info, reader.units(), decoder),
        users_(binary_, table, decoder) {}

  // The name that reports show. It is never empty.
  std::string of(const Function& function, const FunctionSource& source);

 private:
  std::string name_as(std::string_view symbol, const Function& function, const FunctionSource& source);
  std::string host_name(std::string_view host, const Function& body, const FunctionSource& source, int depth);

  const Binary& binary_;
  const TextPool& texts_;
  SourceReader& reader_;
  Twins twins_;
  BodyUsers users_;
};

}  // namespace plumbline::hpcstruct
