import { Approval } from "./Approval";
import { Asking } from "./Asking";
import type { CardProps } from "./Request";
import { Review } from "./Review";

export function CardView({ card, client }: CardProps) {
  if (card.kind === "review") return <Review key={card.id} card={card} client={client} />;
  if (card.kind === "question") return <Asking key={card.id} card={card} client={client} />;
  return <Approval key={card.id} card={card} client={client} />;
}
