// Stands in for NVIDIA's management library, with the declarations of nvml.h: two cards, and an older driver.
#include <array>
#include <cstdio>
#include <cstring>

namespace {

struct Card {
  const char* uuid;
  unsigned mhz;
  unsigned long long reasons;
};
std::array<Card, 2> cards = {
    {{"GPU-00112233-4455-6677-8899-aabbccddeeff", 1410, 0x4}, {"GPU-0f0e0d0c-0b0a-0908-0706-050403020100", 345, 0x1}}};
bool started = false;
constexpr int kNotFound = 6;

}  // namespace

extern "C" {

bool mock_nvml_started() { return started; }

int nvmlInit_v2() {
  started = true;
  return 0;
}

int nvmlSystemGetDriverVersion(char* version, unsigned length) { return std::snprintf(version, length, "525.1") < 0; }

int nvmlDeviceGetHandleByIndex_v2(unsigned index, Card** card) {
  if (index >= cards.size()) return kNotFound;
  *card = &cards[index];
  return 0;
}

int nvmlDeviceGetHandleByUUID(const char* uuid, Card** card) {
  for (Card& known : cards) {
    *card = &known;
    if (std::strcmp(known.uuid, uuid) == 0) return 0;
  }
  return kNotFound;
}

int nvmlDeviceGetUUID(Card* card, char* uuid, unsigned length) {
  return std::snprintf(uuid, length, "%s", card->uuid) < 0;
}

int nvmlDeviceGetClockInfo(Card* card, int type, unsigned* clock) {
  *clock = type == 1 ? card->mhz : 0;
  return 0;
}

int nvmlDeviceGetCurrentClocksThrottleReasons(Card* card, unsigned long long* reasons) {
  *reasons = card->reasons;
  return 0;
}
}
