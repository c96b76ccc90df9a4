#include <cstdio>
#include <lamina/lamina.hpp>

int main() try {
  const lamina::Value replicas = lamina::load({"values.yaml", "prod.yaml"}).at("replicaCount");
  std::printf("%s from %s\n", replicas.text().c_str(), replicas.origin().file.c_str());
} catch (const lamina::Error& error) {
  std::fputs(error.what(), stderr);
  return 2;
}
