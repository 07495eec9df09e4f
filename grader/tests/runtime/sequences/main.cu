// Runs every sequence, or the one whose number is given. ../record.sh records what it prints on a GPU.
#include "launches.cuh"
#include "libraries.cuh"
#include "textures.cuh"

int main(int argc, char** argv) {
  std::vector<Sequence> all;
  const auto take = [&](const auto& some) { all.insert(all.end(), std::begin(some), std::end(some)); };
  take(launches::ALL);
  take(memory::ALL);
  take(streams::ALL);
  take(graphs::ALL);
  take(textures::ALL);
  take(libraries::ALL);
  if (argc > 1) {
    const size_t number = strtoul(argv[1], nullptr, 10);
    if (number >= all.size()) return EXIT_FAILURE;
    all = {all[number]};
  }
  for (const Sequence& sequence : all) {
    printf("%s:", sequence.name);
    sequence.run();
    printf("\n");
    cudaDeviceSynchronize();
    cudaGetLastError();
  }
}
