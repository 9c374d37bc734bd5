#include "inference/catalogue.h"

#include <vector>

namespace ibid {

std::span<const CatalogueEntry> catalogue() {
  static const std::vector<CatalogueEntry> kEntries = {
      // Apache-2.0. This export is a quarter of the original's size, and already rounded as
      // write_bert would.
      {.name = kEnglishModel,
       .source =
           {"Xenova/all-MiniLM-L6-v2",
            "751bff37182d3f1213fa05d7196b954e230abad9",
            {
                {"config.json",
                 {"7135149f7cffa1a573466c6e4d8423ed73b62fd2332c575bf738a0d033f70df7", 650}},
                {"tokenizer.json",
                 {"da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0", 711'661}},
                {"onnx/model_quantized.onnx",
                 {"afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1", 22'972'370}},
            }},
       .overrides = {.max_tokens = 256}},
      // Apache-2.0. Its own limit of 128 tokens would leave most of a passage unread.
      {.name = kMultilingualModel,
       .source =
           {"sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
            "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
            {
                {"config.json",
                 {"6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e", 645}},
                {"tokenizer.json",
                 {"2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8", 9'081'518}},
                {"model.safetensors",
                 {"eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b", 470'641'600}},
            }},
       .overrides = {.max_tokens = 256}},
      // MIT. English, with twice the layers of the default.
      {.name = "e5-small-v2",
       .source =
           {"intfloat/e5-small-v2",
            "ffb93f3bd4047442299a41ebb6fa998a38507c52",
            {
                {"config.json",
                 {"5dfb0363cd0243be179c03bcaafd1542d0fbb95e8cbcf575fff3e229342adc2f", 615}},
                {"tokenizer.json",
                 {"d241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66", 711'396}},
                {"model.safetensors",
                 {"45bfa60070649aae2244fbc9d508537779b93b6f353c17b0f95ceccb1c5116c1", 133'466'304}},
            }},
       .overrides = {.max_tokens = 512, .query_prefix = "query: ", .passage_prefix = "passage: "}},
      // Apache-2.0.
      {.name = kEnglishReranker,
       .source =
           {"cross-encoder/ms-marco-MiniLM-L6-v2",
            "233902d25c440f23af6f7d6e94d2946bac0bee0a",
            {
                {"config.json",
                 {"380e02c93f431831be65d99a4e7e5f67c133985bf2e77d9d4eba46847190bacc", 794}},
                {"tokenizer.json",
                 {"d241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66", 711'396}},
                {"model.safetensors",
                 {"821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae", 90'870'598}},
            }},
       .reranks = PairStyle::bert},
      // Apache-2.0.
      {.name = kMultilingualReranker,
       .source =
           {"cross-encoder/mmarco-mMiniLMv2-L12-H384-v1",
            "1427fd652930e4ba29e8149678df786c240d8825",
            {
                {"config.json",
                 {"cc2cfe51aa3fd759d21d21acf5dfd6994aa67a3c9210636d22e143699d336c77", 891}},
                {"tokenizer.json",
                 {"62c24cdc13d4c9952d63718d6c9fa4c287974249e16b7ade6d5a85e7bbb75626", 17'082'660}},
                {"model.safetensors",
                 {"5daeca2481a76b5976a2bdc32f0a78532b6716da4f8cd3ff59460ef8d2f359b4", 470'592'698}},
            }},
       .reranks = PairStyle::roberta},
  };
  return kEntries;
}

const CatalogueEntry* find_in_catalogue(std::string_view name) {
  for (const CatalogueEntry& entry : catalogue()) {
    if (entry.name == name || entry.source.name == name) return &entry;
  }
  return nullptr;
}

}  // namespace ibid
