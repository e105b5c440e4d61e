import { useEffect, useRef } from "preact/hooks";
import { t } from "../messages.ts";

/** Its box has one size whatever is drawn in it, so nothing moves when the picture has been decoded. */
export function PagePicture({ jpeg, label = t("picture-of-page") }: { jpeg: string; label?: string }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    const bytes = Uint8Array.from(atob(jpeg), (byte) => byte.charCodeAt(0));
    void createImageBitmap(new Blob([bytes], { type: "image/jpeg" })).then((image) => {
      if (!canvas.current) return;
      Object.assign(canvas.current, { width: image.width, height: image.height });
      canvas.current.getContext("2d")?.drawImage(image, 0, 0);
    });
  }, [jpeg]);
  return <canvas ref={canvas} role="img" class="page-picture" aria-label={label} />;
}
