// Linked with one room and those below it. The link fails if that room calls into one above.
int main() { return 0; }
