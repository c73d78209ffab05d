// Put this on an object with a Renderer: a kernel then paints its main texture in every frame.
// The plugin fills one texture at a time, so enable one of these at a time.
using System;
using System.Runtime.InteropServices;
using System.Text;
using UnityEngine;
using UnityEngine.Rendering;

[RequireComponent(typeof(Renderer))]
public class Swell : MonoBehaviour
{
    public int width = 1024, height = 1024;
    [Tooltip("A kernel file that defines pixel(), renamed to .txt. None gives the pattern.")]
    public TextAsset kernel;

    const string Plugin = "swell_unity";
    [DllImport(Plugin)] static extern void SetTime(double seconds);
    [DllImport(Plugin)] static extern void SetTexture(IntPtr texture, int width, int height);
    [DllImport(Plugin)] static extern void SetKernel(string name, string source);
    [DllImport(Plugin)] static extern IntPtr Execute();
    [DllImport(Plugin)] static extern int TakeError(byte[] message, int capacity);

    readonly byte[] message = new byte[4096];
    Texture2D texture;

    void OnEnable()
    {
        if (SystemInfo.graphicsDeviceType != GraphicsDeviceType.OpenGLCore) {
            Debug.LogError("swell needs OpenGL Core: choose it in Player Settings, or pass -force-glcore");
            enabled = false;
            return;
        }
        texture = new Texture2D(width, height, TextureFormat.RGBA32, mipChain: false, linear: true);
        texture.Apply();
        GetComponent<Renderer>().material.mainTexture = texture;
        SetTexture(texture.GetNativeTexturePtr(), width, height);
        SetKernel(kernel ? kernel.name : null, kernel ? kernel.text : null);
    }

    void Update()
    {
        SetTime(Time.timeAsDouble);
        GL.IssuePluginEvent(Execute(), 0);
        int length = TakeError(message, message.Length);
        if (length > 0)
            Debug.LogError("swell: " + Encoding.UTF8.GetString(message, 0, length));
    }

    void OnDisable()
    {
        if (!texture)
            return;
        SetTexture(IntPtr.Zero, 0, 0);
        GL.IssuePluginEvent(Execute(), 0); // with no texture, this frees everything
        Destroy(texture);
    }
}
