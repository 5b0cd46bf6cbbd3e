// Ranges of each kind, with planted times. It prints what the calls return.
#include <nvtx3/nvToolsExt.h>
#include <stdio.h>

#include "../burn.h"

int main(void) {
  printf("%d\n", nvtxRangePop());
  printf("%d\n", nvtxRangePushA("outer"));
  burn(0.1);
  for (int i = 0; i < 2; ++i) {
    nvtxRangePushA(i ? "aten::mm, seq = 1, op_id = 7" : "aten::mm, op_id = 3");
    burn(0.05);
    nvtxRangePop();
  }
  printf("%d\n", nvtxRangePop());

  nvtxRangePushW(L"wíde");
  burn(0.1);
  nvtxRangePop();

  const nvtxDomainHandle_t domain = nvtxDomainCreateA("domain");
  nvtxEventAttributes_t attributes = {NVTX_VERSION, NVTX_EVENT_ATTRIB_STRUCT_SIZE};
  attributes.messageType = NVTX_MESSAGE_TYPE_REGISTERED;
  attributes.message.registered = nvtxDomainRegisterStringA(domain, "registered");
  nvtxDomainRangePushEx(domain, &attributes);
  burn(0.1);
  nvtxDomainRangePop(domain);
}
